create or replace function memdb.repair(scope text) returns setof memdb.fault
language plpgsql set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _faults memdb.fault[];
    _card_ids bigint[];
begin
    perform memdb._lock(scope);
    _faults := array(select f from memdb._faults(scope) f where f.part <> 'journal');
    _card_ids := array(select distinct f.card_id from unnest(_faults) f);
    if _card_ids <> '{}' then
        perform memdb._rederive_spans(scope, _card_ids);
        perform memdb._rederive(scope, _card_ids, memdb._span_summaries(scope, _card_ids));
    end if;
    return query select * from unnest(_faults);
end
$$;

comment on function memdb.repair is 'Rebuilds from the journal what memdb.verify finds at fault, and returns those faults.';

create or replace function memdb._rederive_spans(scope text, card_ids bigint[]) returns void
language plpgsql as $$
begin
    delete from memdb.spans s where s.scope = _rederive_spans.scope and s.card_id = any (card_ids);
    insert into memdb.spans (scope, card_id, since, until, known_from, known_until, fact, valid_from, thread)
    select scope, t.card_id, r.since, r.until, r.known_from, r.known_until, t.fact, t.valid_from, t.thread
    from memdb._true_spans(scope) t, unnest(t.ranges) r
    where (t.card_id in (select unnest(card_ids))) is true;  -- Hashed, where a join might be a nested loop.
end
$$;

-- Rebuilds all but the spans. Those of card_ids that have no span summary are erased or unknown, and only lose their rows.
create or replace function memdb._rederive(scope text, card_ids bigint[], cards memdb._span_summary[]) returns void
language plpgsql as $$
declare
    _head constant bigint := (memdb._clock(scope, null, null)).max_event_id;
    _dimensions constant integer := (select e.dimensions from memdb.embedder e);
    _card memdb._span_summary;
    _lost uuid[];
begin
    delete from memdb.texts t where t.scope = _rederive.scope and t.card_id = any (card_ids);
    perform memdb._index_texts(scope, cards, supersedes => false);
    -- All of them, since a damaged block cannot be trusted to tell where a card is.
    delete from memdb.postings p where p.scope = _rederive.scope;
    perform memdb._post_many(scope, array(select t.card_id from memdb.texts t where t.scope = _rederive.scope and t.is_scanned = any ('{f,t}')));

    perform memdb._delete_derivations(scope, card_ids);
    perform memdb._add_derivations(scope, card_ids);

    -- Only a model can make a vector again, so a sound one is kept.
    with dropped as (
        delete from memdb.vectors v
        where v.scope = _rederive.scope and v.card_id = any (card_ids)
          and (v.card_id not in (select c.card_id from unnest(cards) c) or not memdb._is_unit(v.embedding, _dimensions))
        returning v.fact
    )
    select array_agg(d.fact) into _lost from dropped d;
    update memdb.vectors v set place = 'waiting'  -- Other versions may have shared their nodes of the HNSW index.
    where v.scope = _rederive.scope and v.is_live = false and v.place = 'near' and v.fact = any (_lost);

    foreach _card in array cards loop
        update memdb.vectors v
        set fact = _card.fact, has_key = _card.has_key, is_live = _card.is_live, valid_from = _card.valid_from,
            until = _card.until, ended_by = _card.ended_by,
            known_from = case when v.known_from between v.card_id and _head then v.known_from else v.card_id end,
            place = case when v.is_live = _card.is_live and v.place <> 'near' then v.place else 'waiting' end
        where v.scope = _rederive.scope and v.card_id = _card.card_id;
    end loop;
end
$$;
