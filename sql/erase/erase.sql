-- Erases a fact, or one card of it. With no fact, it takes the whole scope.
create or replace function memdb._erase(scope text, fact uuid, card_id bigint, moment timestamptz) returns bigint
language plpgsql set plan_cache_mode = force_custom_plan as $$
begin
    return memdb._erase_ids(scope, array(
        select c.id from memdb.cards c
        where c.scope = _erase.scope and c.erased_by is null
          and (_erase.fact is null or c.fact = _erase.fact) and (_erase.card_id is null or c.id = _erase.card_id)
    ), moment, fact, is_whole_scope => fact is null);
end
$$;

-- Empties cards, and those derived from them, of all but their ids and times, and removes all else that holds their
-- words. A fact that is named loses its tombstones' words even if it has no card left.
create or replace function memdb._erase_ids(
    scope text, card_ids bigint[], moment timestamptz, fact uuid default null, is_whole_scope boolean default false
) returns bigint
language plpgsql set plan_cache_mode = force_custom_plan as $$
declare
    _ids constant bigint[] := memdb._with_derived(scope, card_ids);
    _facts constant uuid[] := fact || array(select c.fact from memdb.cards c where c.scope = _erase_ids.scope and c.id = any (_ids));
    _event_id constant bigint := memdb._append_event(scope, 'erase', moment);
    _tombstone_ids bigint[];
begin
    perform memdb._authorize(scope, 'erase');
    perform memdb._erase_tending(scope, _ids, _facts), memdb._delete_derivations(scope, _ids);
    update memdb.cards c
    set erased_by = _event_id, key = null, text = null, value = null, kind = null, tags = null, metadata = null,
        importance = null, thread = null, sources = null
    where c.scope = _erase_ids.scope and c.id = any (_ids);

    -- Any reason given for the fact may quote the card. The key stays while another version still shows it.
    with cleared as (
        update memdb.tombstones t
        set reason = null, key = case when exists (
            select from memdb.cards c where c.scope = _erase_ids.scope and c.fact = t.fact and c.erased_by is null
        ) then t.key end
        where t.scope = _erase_ids.scope and (is_whole_scope or t.fact = any (_facts))
        returning t.id
    )
    select array_agg(id) into _tombstone_ids from cleared;

    update memdb.receipts r set content_hash = null
    where r.scope = _erase_ids.scope and r.event_id = any (_ids || _tombstone_ids);

    if is_whole_scope then
        delete from memdb.postings p where p.scope = _erase_ids.scope;
    else
        perform memdb._remove_postings(scope, _ids);
    end if;
    delete from memdb.texts t where t.scope = _erase_ids.scope and t.card_id = any (_ids);
    delete from memdb.vectors v where v.scope = _erase_ids.scope and v.card_id = any (_ids);
    perform memdb._erase_staged(scope, _ids);
    -- Other versions of these facts may have shared an erased one's node of the HNSW index.
    update memdb.vectors v set place = 'waiting'
    where not is_whole_scope and v.scope = _erase_ids.scope and v.place = 'near' and v.card_id = any (array(
        select c.id from memdb.cards c where c.scope = _erase_ids.scope and c.fact = any (_facts)
    ));
    delete from memdb.spans s where s.scope = _erase_ids.scope and s.card_id = any (_ids);
    return cardinality(_ids);
end
$$;

-- Deletes the links, uses and outcomes that name these cards, which belong to these facts.
create or replace function memdb._erase_tending(scope text, card_ids bigint[], facts uuid[]) returns void
language plpgsql as $$
begin
    -- With all else said of the same pair, or an erased removal would bring a link back.
    delete from memdb.links l
    where l.scope = _erase_tending.scope and (least(l.fact, l.to_fact), greatest(l.fact, l.to_fact)) in (
        select least(named.fact, named.to_fact), greatest(named.fact, named.to_fact) from memdb.links named
        where named.scope = _erase_tending.scope and (named.card_id = any (card_ids) or named.to_id = any (card_ids))
        offset 0
    );
    delete from memdb.uses u where u.scope = _erase_tending.scope and u.fact = any (facts) and u.card_id = any (card_ids);
    delete from memdb.outcomes o where o.scope = _erase_tending.scope and o.card_id = any (card_ids);
    -- A model's error may quote what it was sent.
    update memdb.passes p set error = 'erased' where p.scope = _erase_tending.scope and p.error is not null;
end
$$;
