-- A large write indexes its cards at its end. A version that it goes on to supersede would otherwise leave a dead vector,
-- each block of postings is written once, and a store's first large scope gets its HNSW indexes from one bulk build.

-- As memdb._derive, for a caller who will call memdb._finish_deferred before it commits.
create or replace function memdb._defer(scope text, new_ids bigint[], units halfvec[], changed_ids bigint[]) returns void
language plpgsql as $$
declare
    _first_deferred bigint;
begin
    insert into memdb.deferred_cards (scope, card_id, embedding) select scope, n.id, n.unit from unnest(new_ids, units) n (id, unit);
    if cardinality(changed_ids) > 0 then
        select d.card_id into _first_deferred from memdb.deferred_cards d where d.scope = _defer.scope order by d.card_id limit 1;
        perform memdb._copy_span_summaries(scope, array(select id from unnest(changed_ids) id where id < _first_deferred));
    end if;
end
$$;

-- Indexes the next deferred cards after an id, and returns the last. With none left, it posts them all, and
-- settles the HNSW indexes.
create or replace function memdb._finish_deferred(scope text, after bigint, written bigint) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _last bigint;
    _card_ids bigint[];
    _units halfvec[];
    _cards memdb._span_summary[];
begin
    perform memdb._lock(scope);
    select max(d.card_id), array_agg(d.card_id order by d.card_id) filter (where is_intact),
           array_agg(d.embedding order by d.card_id) filter (where is_intact)
    into _last, _card_ids, _units
    from (
        select d.card_id, d.embedding, (memdb._card(_finish_deferred.scope, d.card_id)).text is not null as is_intact
        from memdb.deferred_cards d where d.scope = _finish_deferred.scope and d.card_id > after order by d.card_id limit 1000
    ) d;
    if _last is null then
        perform memdb._post_many(scope, array(select d.card_id from memdb.deferred_cards d where d.scope = _finish_deferred.scope));
        delete from memdb.deferred_cards d where d.scope = _finish_deferred.scope;
        perform memdb._place_waiting_vectors(scope, 2 * written, patient => true);
        return null;
    end if;

    _cards := memdb._span_summaries(scope, _card_ids);
    perform memdb._index_texts(scope, _cards, supersedes => exists (select from unnest(_cards) c where not c.is_live)),
            memdb._insert_vectors(scope, _cards, _units, null, memdb._scope_is_large(scope));
    return _last;
end
$$;
