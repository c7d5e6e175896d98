-- Appends a checked card, and tells which older cards' spans changed with it. The caller holds the lock.
create or replace function memdb._append_card(inout card memdb.card, moment timestamptz, out changed_ids bigint[])
language plpgsql as $$
declare
    _fact uuid := memdb._hash(card.key);
    _is_derived constant boolean := card.sources <> '{}' and memdb._is_derived(card.kind, card.key);
    _is_insight constant boolean := memdb._is_insight(card.kind, card.sources);
    _is_new boolean := true;
begin
    card.recorded_at := moment;
    card.valid_from := coalesce(card.valid_from, moment);
    if card.valid_until < card.valid_from then
        raise exception 'valid_until % is before valid_from %', card.valid_until, card.valid_from
            using errcode = 'MD001', hint = 'valid_from defaults to now: give both for a fact that is already over.';
    end if;

    if card.key is not null then
        _is_new := not exists (select from memdb.cards c where c.scope = card.scope and c.fact = _fact);
    end if;
    if not _is_new then
        perform memdb._end_derived(card.scope, _fact, null, card.valid_from, moment);
    end if;
    if _is_insight then
        perform memdb._check_insight(card);
    end if;
    if _is_derived then
        card.valid_until := least(card.valid_until, memdb._sources_end(card));
    end if;
    card.id := memdb._append_event(card.scope, 'card', moment, _is_new, card.thread is not null, _is_insight);
    _fact := coalesce(_fact, lpad(to_hex(card.id), 32, '0')::uuid);
    insert into memdb.cards (scope, id, key, text, value, valid_from, valid_until, recorded_at,
                             kind, tags, metadata, importance, thread, sources, fact)
    values (card.scope, card.id, card.key, card.text, card.value, card.valid_from, card.valid_until, moment,
            card.kind, card.tags, card.metadata, card.importance, card.thread, card.sources, _fact);
    if _is_derived then
        perform memdb._add_derivations(card.scope, array[card.id]);
    end if;

    if not _is_new or card.key is not null and exists (select from memdb.tombstones t where t.scope = card.scope and t.fact = _fact) then
        changed_ids := memdb._update_spans(card.scope, _fact, card.valid_from, card.id);
    elsif card.valid_until is distinct from card.valid_from then
        -- Nothing else bears on the first card of a fact.
        insert into memdb.spans (scope, card_id, since, until, known_from, fact, valid_from, thread)
        values (card.scope, card.id, card.valid_from, coalesce(card.valid_until, 'infinity'), card.id,
                _fact, card.valid_from, card.thread);
    end if;
end
$$;
