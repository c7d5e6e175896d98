create or replace function memdb.erase_scope(scope text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    return memdb._erase(scope, null, null, memdb._lock(scope));
end
$$;

comment on function memdb.erase_scope is 'Removes the content of a whole scope. Returns the number of cards erased.';
