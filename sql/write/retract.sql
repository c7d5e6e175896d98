create or replace function memdb.retract(
    scope text, card_id bigint, at timestamptz default null, reason text default null, idempotency_key text default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _content constant jsonb := jsonb_build_array('retract', card_id, extract(epoch from at), reason);
    _id bigint := memdb._replay(scope, idempotency_key, _content);
    _card constant memdb.cards := memdb._existing_card(scope, card_id);
begin
    if _id is null then
        _id := memdb._append_tombstone(scope, _card.fact, card_id, _card.key, coalesce(at, _now), reason, _now);
        perform memdb._keep_receipt(scope, idempotency_key, _content, _id);
    end if;
    return _id;
end
$$;

comment on function memdb.retract is
    'Takes a card back: from at on, the version before it holds again. Returns the tombstone''s id.';
