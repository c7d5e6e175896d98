-- Reduces cards to stubs, and removes all that holds their words. With no fact, it takes the whole scope.
create or replace function memdb._erase(scope text, fact uuid, card_id bigint, moment timestamptz) returns bigint
language plpgsql set plan_cache_mode = force_custom_plan as $$
declare
    _ids constant bigint[] := array(
        select c.id from memdb.cards c
        where c.scope = _erase.scope and c.erased_by is null
          and (_erase.fact is null or c.fact = _erase.fact) and (_erase.card_id is null or c.id = _erase.card_id)
    );
    _event_id constant bigint := memdb._append_event(scope, 'erase', moment);
    _tombstone_ids bigint[];
    _text memdb.texts;
begin
    update memdb.cards c
    set erased_by = _event_id, key = null, text = null, value = null, kind = null, tags = null, metadata = null,
        importance = null, thread = null, sources = null
    where c.scope = _erase.scope and c.id = any (_ids);

    -- Any reason given for the fact may quote the card. The key stays while another version still shows it.
    with cleared as (
        update memdb.tombstones t
        set reason = null, key = case when exists (
            select from memdb.cards c where c.scope = _erase.scope and c.fact = t.fact and c.erased_by is null
        ) then t.key end
        where t.scope = _erase.scope and (_erase.fact is null or t.fact = _erase.fact)
        returning t.id
    )
    select array_agg(id) into _tombstone_ids from cleared;

    update memdb.receipts r set content_hash = null
    where r.scope = _erase.scope and r.event_id = any (_ids || _tombstone_ids);

    if fact is null then
        delete from memdb.postings p where p.scope = _erase.scope;
    else
        for _text in select * from memdb.texts t where t.scope = _erase.scope and t.card_id = any (_ids) loop
            delete from memdb.postings p
            where p.scope = _erase.scope and p.is_live = any ('{f,t}') and p.term = any (_text.terms)
              and p.card_id = _text.card_id;
        end loop;
    end if;
    delete from memdb.texts t where t.scope = _erase.scope and t.card_id = any (_ids);
    delete from memdb.vectors v where v.scope = _erase.scope and v.card_id = any (_ids);
    -- Other versions may have been found through this one.
    update memdb.vectors v set place = 'waiting'
    where _erase.card_id is not null and v.scope = _erase.scope and v.place = 'near' and v.card_id = any (array(
        select c.id from memdb.cards c where c.scope = _erase.scope and c.fact = _erase.fact
    ));
    delete from memdb.spans s where s.scope = _erase.scope and s.card_id = any (_ids);
    return cardinality(_ids);
end
$$;
