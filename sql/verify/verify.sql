create or replace function memdb.verify(scope text) returns setof memdb.fault
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    perform memdb._clock(scope, null, null);
    return query select * from memdb._faults(scope);
end
$$;

comment on function memdb.verify is
    'Where the derived tables differ from the journal, at any as_of and under any pin. No rows means nowhere.';
