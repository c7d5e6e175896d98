do $$
begin
    if exists (select from pg_extension where extname = 'citus') then
        -- A change of schema has to reach each worker over one connection, and the journal's triggers are per shard.
        perform set_config('citus.multi_shard_modify_mode', 'sequential', true),
                set_config('citus.enable_unsafe_triggers', 'on', true);
        -- Citus takes a view on a function for a circular dependency, and then refuses to replace the function.
        drop view if exists memdb.current_cards;
    end if;
end
$$;
