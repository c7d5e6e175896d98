create or replace function memdb.erase_thread(scope text, thread text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
begin
    perform memdb._check_text('thread', thread, memdb._longest('thread'), required => true);
    return memdb._erase_ids(scope, array(
        select c.id from memdb.cards c where c.scope = erase_thread.scope and c.thread = erase_thread.thread
    ), _now);
end
$$;

comment on function memdb.erase_thread is
    'Removes every card of a thread, and those derived from them, from all time. Returns the number of cards erased.';
