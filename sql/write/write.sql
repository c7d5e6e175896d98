-- All of remember, and what came of it: 'created', 'superseded' (which card) or 'unchanged'.
create or replace function memdb._write(
    inout card memdb.card, embedding real[], embedder text, idempotency_key text, expected_id bigint,
    out outcome text, out superseded memdb.card
)
language plpgsql
set search_path from current set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
    _unit constant halfvec := memdb._unit_vector(embedding);
    _fact constant uuid := memdb._hash(card.key);
    _now timestamptz;
    _content jsonb;
    _held memdb.card;
begin
    card := memdb._checked_card(card);
    _now := memdb._lock(card.scope);
    outcome := 'unchanged';

    if idempotency_key is not null then
        _content := memdb._content(card);
        _held := memdb._card(card.scope, memdb._replay(card.scope, idempotency_key, _content));
        if _held.id is not null then
            card := _held;
            return;
        end if;
    end if;

    if expected_id is not null then
        perform memdb._check_expected(card.scope, card.key, expected_id, _now);
    end if;

    if _unit is not null then
        perform memdb._adopt_embedder(embedder, cardinality(embedding));
    end if;

    if card.key is not null then
        _held := memdb._holder(card.scope, _fact, coalesce(card.valid_from, _now));
    end if;
    if memdb._says_the_same(card, _held) then
        card := _held;
    else
        card := memdb._append_card(card, _unit, _now);
        superseded := _held;
        outcome := case when _held.id is null then 'created' else 'superseded' end;
    end if;
    perform memdb._keep_receipt(card.scope, idempotency_key, _content, card.id);
end
$$;
