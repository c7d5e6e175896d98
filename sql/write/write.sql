-- One card's checks and its entry in the journal, and what came of it: 'created', 'superseded' (which card) or
-- 'unchanged'. The caller holds the lock, and passes the new card and changed_ids on to memdb._derive.
create or replace function memdb._write(
    inout card memdb.card, links jsonb, idempotency_key text, expected_id bigint, moment timestamptz,
    out outcome text, out superseded memdb.card, out changed_ids bigint[]
)
language plpgsql as $$
declare
    _content jsonb;
    _held memdb.card;
    _appended record;
begin
    card := memdb._checked_card(card);
    outcome := 'unchanged';

    if idempotency_key is not null then
        _content := memdb._content(card) || coalesce(links, '[]');
        _held := memdb._card(card.scope, memdb._replay(card.scope, idempotency_key, _content));
        if _held.id is not null then
            card := _held;
            return;
        end if;
    end if;

    if expected_id is not null then
        perform memdb._check_expected(card.scope, card.key, expected_id, moment);
    end if;

    if card.key is not null then
        _held := memdb._version_at(card.scope, memdb._hash(card.key), coalesce(card.valid_from, moment));
    end if;
    if _held.id is not null and memdb._says_the_same(card, _held) then
        card := _held;
    else
        _appended := memdb._append_card(card, moment);
        card := _appended.card;
        changed_ids := _appended.changed_ids;
        superseded := _held;
        outcome := case when _held.id is null then 'created' else 'superseded' end;
    end if;
    if links is not null then
        perform memdb._append_links(card, links, moment);
    end if;
    if idempotency_key is not null then
        perform memdb._keep_receipt(card.scope, idempotency_key, _content, card.id);
    end if;
end
$$;
