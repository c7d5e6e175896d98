-- Functions that say "set search_path from current" keep this path, wherever the extensions live.
-- Bodies go unchecked, so that the files may be applied in any order.
do $$
begin
    if to_regnamespace('memdb') is null then
        create schema memdb;
    end if;
    perform set_config('memdb.callers_search_path', current_setting('search_path'), true),
            set_config('memdb.callers_body_check', current_setting('check_function_bodies'), true),
            set_config('memdb.callers_lock_timeout', current_setting('lock_timeout'), true),
            set_config('memdb.callers_role', current_setting('role'), true);
    -- Entry points run as their owner, so what a superuser adds to a store must belong to the store's owner too.
    perform set_config('role', pg_catalog.pg_get_userbyid(c.relowner), true)
    from pg_catalog.pg_class c
    where c.oid = to_regclass('memdb.events') and pg_catalog.pg_get_userbyid(c.relowner) <> current_user;
    perform set_config('check_function_bodies', 'off', true),
            set_config('search_path', format('pg_catalog, %s, pg_temp',
                                             string_agg(distinct extnamespace::regnamespace::text, ', ')), true)
    from pg_catalog.pg_extension
    where extname in ('vector', 'pg_trgm');
end
$$;
