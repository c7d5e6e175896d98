-- Appends a checked fact, unless the version that holds says it already. The caller holds the lock, and passes the new
-- cards and changed_ids on to memdb._derive.
create or replace function memdb._add_fact(
    card memdb.card, moment timestamptz,
    out fact_id bigint, out is_new boolean, out superseded_id bigint, out restated_id bigint, out changed_ids bigint[]
)
language plpgsql as $$
declare
    _fact constant uuid := memdb._hash(card.key);
    _held constant memdb.card := memdb._version_at(card.scope, _fact, card.valid_from);
    _ends constant boolean := card.valid_until is not distinct from card.valid_from;
    _appended record;
    _restated memdb.card;
begin
    is_new := _held.id is null or _ends or memdb._word_list(memdb._normalize(_held.text)) <> memdb._word_list(memdb._normalize(card.text))
        or _held.valid_until is distinct from card.valid_until and card.valid_until is not null;
    if not is_new then
        fact_id := _held.id;
        return;
    end if;
    _restated := memdb._said_again_after(_held, card.valid_from);
    _appended := memdb._append_card(card, moment);
    fact_id := (_appended.card).id;
    changed_ids := _appended.changed_ids;
    superseded_id := _held.id;
    if _restated.key is not null then
        _appended := memdb._append_card(_restated, moment);
        restated_id := (_appended.card).id;
        changed_ids := changed_ids || _appended.changed_ids;
    end if;
end
$$;

-- A repeat is not stored. So when an old turn is read late, and comes between a fact and its repeat, the repeat has to
-- become a version after all. This is its draft, if there is one.
create or replace function memdb._said_again_after(fact memdb.card, moment timestamptz) returns memdb.card
language plpgsql stable as $$
declare
    _turn memdb.card;
    _visibility memdb._visibility;
begin
    if fact.id is null or not memdb._is_learned(fact.key) then
        return null;
    end if;
    _visibility := memdb._visibility_for(fact.scope, null, null);
    select t.* into _turn from memdb.readings r, memdb._card(fact.scope, r.card_id) t
    where r.scope = fact.scope and r.id > fact.id and r.extractor <> '' and r.fact_ids @> array[fact.id]
      and t.id <> all (fact.sources) and t.valid_from > moment and t.text is not null and memdb._will_hold(_visibility, t)
      and (memdb._version_at(fact.scope, memdb._hash(fact.key), t.valid_from)).id = fact.id
    order by t.valid_from, t.id limit 1;
    if not found then
        return null;
    end if;
    fact.valid_from := _turn.valid_from;
    fact.sources := array[_turn.id];
    fact.metadata['quote'] := to_jsonb(coalesce(
        memdb._as_written(fact.metadata ->> 'quote', memdb._own_words(_turn)), left(memdb._own_words(_turn), 300)));
    return fact;
end
$$;
