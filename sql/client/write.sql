-- Remember for a JSON array of cards, which shares the cost of indexing them. Embeddings run in parallel with the cards.
-- An error's detail is the index of its card. The options are embedder, and deferred, which sql/derive/deferred.sql explains.
create or replace function memdb._client_write(
    scope text, cards text, embeddings vector[] default null, options jsonb default '{}'
) returns table (outcome text, card memdb.card, superseded memdb.card)
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now timestamptz := memdb._lock(scope);
    _drafts constant jsonb := cards;
    _index integer := 0;
    _draft jsonb;
    _dimensions integer;
    _adopted integer;
    _unit halfvec;
    _written record;
    _new_ids bigint[] := '{}';
    _units halfvec[] := '{}';
    _changed_ids bigint[] := '{}';
    _hint text;
begin
    begin
        for _draft in select jsonb_array_elements(_drafts) loop
            _dimensions := vector_dims(embeddings[_index + 1]::vector);
            _unit := memdb._unit_vector(embeddings[_index + 1]::vector::real[]);
            if _unit is not null and _dimensions is distinct from _adopted then
                perform memdb._adopt_embedder(options ->> 'embedder', _dimensions);
                _adopted := _dimensions;
            end if;

            card := jsonb_populate_record(null::memdb.card, _draft);
            card.scope := scope;
            _now := greatest(_now, clock_timestamp());
            _written := memdb._write(
                card, _draft -> 'links', _draft ->> 'idempotency_key', (_draft ->> 'expected_id')::bigint, _now);
            outcome := _written.outcome;
            card := _written.card;
            superseded := _written.superseded;
            return next;

            if outcome <> 'unchanged' then
                _new_ids := _new_ids || card.id;
                _units := array_append(_units, _unit);
                _changed_ids := _changed_ids || _written.changed_ids;
            end if;
            _index := _index + 1;
        end loop;
    exception when others then
        get stacked diagnostics _hint = pg_exception_hint;
        raise exception using errcode = sqlstate, message = sqlerrm, hint = _hint, detail = _index;
    end;
    if cardinality(_new_ids) > 0 and (options -> 'deferred')::boolean then
        perform memdb._defer(scope, _new_ids, _units, _changed_ids);
    elsif cardinality(_new_ids) > 0 then
        perform memdb._derive(scope, _new_ids, _units, _changed_ids);
    end if;
end
$$;
