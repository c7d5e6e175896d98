-- Fits freshly applied functions to a distributed store.
do $$
declare
    _function record;
begin
    if not memdb._is_distributed() then
        return;
    end if;
    for _function in
        select p.oid::regprocedure as name, p.proargnames[1] = 'scope' and p.proconfig is not null as is_entry_point
        from pg_proc p join pg_language l on l.oid = p.prolang
        where p.pronamespace = 'memdb'::regnamespace and p.prorettype <> 'trigger'::regtype
          and (l.lanname = 'plpgsql' or p.proretset and p.provolatile <> 'i')
    loop
        -- Citus needs the scope's value to plan a join. A SET clause also stops inlining, which it cannot follow.
        execute format(
            'alter function %s set plan_cache_mode = auto set citus.allow_nested_distributed_execution = on', _function.name);
        if _function.is_entry_point then
            perform create_distributed_function(_function.name, '$1', colocate_with => 'memdb.events', force_delegation => true);
        end if;
    end loop;
end
$$;
