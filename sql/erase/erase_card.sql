create or replace function memdb.erase_card(scope text, card_id bigint) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
begin
    return memdb._erase(scope, (memdb._existing_card(scope, card_id)).fact, card_id, _now);
end
$$;

comment on function memdb.erase_card is
    'Removes a card and those derived from it from all time, without making another version effective. Returns how many cards.';
