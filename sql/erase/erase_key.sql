create or replace function memdb.erase_key(scope text, key text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    perform memdb._authorize(scope, 'erase');
    perform memdb._check_key(key);
    return memdb._erase(scope, memdb._hash(key), null, memdb._lock(scope));
end
$$;

comment on function memdb.erase_key is 'Removes every version of a fact, and its key. Returns the number of cards erased.';
