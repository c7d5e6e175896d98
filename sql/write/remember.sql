create or replace function memdb.remember(
    scope text, text text, key text default null, value jsonb default null,
    valid_from timestamptz default null, valid_until timestamptz default null, embedding real[] default null,
    kind text default null, tags text[] default null, metadata jsonb default null,
    importance double precision default null, thread text default null,
    idempotency_key text default null, expected_id bigint default null,
    sources bigint[] default null, embedder text default null, links jsonb default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _unit constant halfvec := memdb._unit_vector(embedding);
    _now constant timestamptz := memdb._lock(scope);
    _written constant record := memdb._write(
        row(null, scope, key, text, value, valid_from, valid_until, null,
            kind, tags, metadata, importance, thread, sources)::memdb.card,
        links, idempotency_key, expected_id, _now);
begin
    if _unit is not null then
        perform memdb._adopt_embedder(embedder, cardinality(embedding));
    end if;
    if _written.outcome <> 'unchanged' then
        perform memdb._derive(scope, array[(_written.card).id], array[_unit], _written.changed_ids);
    end if;
    return (_written.card).id;
end
$$;

comment on function memdb.remember is
    'Appends a card and returns its id. A keyed card that says what already holds returns the existing id.';
