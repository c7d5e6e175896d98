-- Appends a checked card and keeps the derived tables in step. The caller holds the lock.
create or replace function memdb._append_card(card memdb.card, unit halfvec, moment timestamptz) returns memdb.card
language plpgsql as $$
declare
    _fact uuid := memdb._hash(card.key);
begin
    card.recorded_at := moment;
    card.valid_from := coalesce(card.valid_from, moment);
    if card.valid_until < card.valid_from then
        raise exception 'valid_until % is before valid_from %', card.valid_until, card.valid_from
            using errcode = 'MD001', hint = 'valid_from defaults to now: give both for a fact that is already over.';
    end if;

    card.id := memdb._append_event(card.scope, 'card', moment, new_fact => not exists (
        select from memdb.cards c where c.scope = card.scope and c.fact = _fact
    ));
    _fact := coalesce(_fact, lpad(to_hex(card.id), 32, '0')::uuid);
    insert into memdb.cards (scope, id, key, text, value, valid_from, valid_until, recorded_at,
                             kind, tags, metadata, importance, thread, sources, fact)
    values (card.scope, card.id, card.key, card.text, card.value, card.valid_from, card.valid_until, moment,
            card.kind, card.tags, card.metadata, card.importance, card.thread, card.sources, _fact);

    perform memdb._respan(card.scope, _fact, card.valid_from, card.id, moment);
    perform memdb._index_text(card.scope, card.id, card.text);
    if unit is not null then
        perform memdb._store_vector(card.scope, card.id, unit, card.id, moment);
    end if;
    return card;
end
$$;
