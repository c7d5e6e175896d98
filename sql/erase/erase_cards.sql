create or replace function memdb.erase_cards(scope text, card_ids bigint[]) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
begin
    perform memdb._authorize(scope, 'erase');
    if card_ids = '{}' then
        return 0;
    end if;
    perform memdb._check_ids('card_ids', card_ids, 1000000);
    return memdb._erase_ids(scope, array(
        select distinct c.id from unnest(card_ids) given (id), memdb._existing_card(erase_cards.scope, given.id) c
        where c.erased_by is null
    ), _now);
end
$$;

comment on function memdb.erase_cards is
    'Removes these cards, and those derived from them, from all time: all or none. Returns the number of cards erased.';
