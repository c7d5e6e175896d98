-- An event came with an earlier export, and this one shows that its words have been erased since. Then erases them
-- here too, and says so.
create or replace function memdb._follow_erasure(scope text, line jsonb, event_id bigint) returns boolean
language plpgsql as $$
declare
    _tombstone memdb.tombstones;
begin
    if line ->> 'event' = 'erased' and (memdb._existing_card(scope, event_id)).erased_by is null then
        return memdb.erase_card(scope, event_id) > 0;
    end if;
    -- A fact's tombstones lose their words even to the erasure of a card that this scope never had.
    select * into _tombstone from memdb.tombstones t where t.scope = _follow_erasure.scope and t.id = event_id;
    if _tombstone.reason is not null and not line ? 'reason' or _tombstone.key is not null and not line ? 'key' and not exists (
        select from memdb.cards c where c.scope = _follow_erasure.scope and c.fact = _tombstone.fact and c.erased_by is null
    ) then
        perform memdb._authorize(scope, 'erase');
        perform memdb._erase(scope, _tombstone.fact, card_id => 0, moment => memdb._lock(scope));  -- of no card
        return true;
    end if;
    return false;
end
$$;
