-- Cards that were written without a vector, oldest first.
create or replace function memdb._unembedded(scope text, after bigint default 0, most bigint default null)
returns table (id bigint, text text)
language plpgsql stable security definer set search_path from current as $$
begin
    perform memdb._authorize(scope, 'read');
    return query
    select c.id, c.text from memdb.cards c
    where c.scope = _unembedded.scope and c.id > after and c.erased_by is null
      and not exists (select from memdb.vectors v where v.scope = _unembedded.scope and v.card_id = c.id)
    order by c.id limit most;
end
$$;

-- Gives cards the vectors they lack, from one flat array, and returns how many it gave.
-- It is an event, so that reads pinned before it stay as they were.
create or replace function memdb._fill_vectors(scope text, card_ids bigint[], embeddings real[], embedder text)
returns integer
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _dimensions constant integer := cardinality(embeddings) / cardinality(card_ids);
    _card_ids bigint[] := '{}';
    _units halfvec[] := '{}';
begin
    perform memdb._adopt_embedder(embedder, _dimensions);
    for _n in 1 .. cardinality(card_ids) loop
        -- It may have been erased, or filled by another worker, while the model ran.
        continue when (memdb._existing_card(scope, card_ids[_n])).erased_by is not null;
        continue when exists (select from memdb.vectors v where v.scope = _fill_vectors.scope and v.card_id = card_ids[_n]);
        _card_ids := _card_ids || card_ids[_n];
        _units := array_append(_units, memdb._unit_vector(embeddings[(_n - 1) * _dimensions + 1 : _n * _dimensions]));
    end loop;
    if cardinality(_card_ids) > 0 then
        perform memdb._store_vectors(
            scope, memdb._span_summaries(scope, _card_ids), _units, memdb._append_event(scope, 'embed', _now),
            memdb._scope_is_large(scope));
    end if;
    return cardinality(_card_ids);
end
$$;
