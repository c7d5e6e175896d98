do $$
declare
    _callers_setting constant text := current_setting('citus.propagate_set_commands', true);
begin
    if exists (select from pg_extension where extname = 'citus') then
        -- A change of schema has to reach each worker over one connection, and the journal's triggers are per shard.
        perform set_config('citus.multi_shard_modify_mode', 'sequential', true),
                set_config('citus.enable_unsafe_triggers', 'on', true);
        -- Workers need the path too, since Citus names the type vector[] without its schema when it passes on a REVOKE.
        perform set_config('citus.propagate_set_commands', 'local', true);
        execute format('set local search_path = %s', current_setting('search_path'));
        perform set_config('citus.propagate_set_commands', _callers_setting, true);
        -- Citus takes a view on a function for a circular dependency, and then refuses to replace the function.
        drop view if exists memdb.current_cards;
    end if;
end
$$;
