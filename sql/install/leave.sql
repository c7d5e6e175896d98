-- The transaction may be a host application's, with more of its own to do.
do $$
begin
    perform set_config('search_path', current_setting('memdb.callers_search_path'), true),
            set_config('check_function_bodies', current_setting('memdb.callers_body_check'), true),
            set_config('lock_timeout', current_setting('memdb.callers_lock_timeout'), true),
            set_config('role', current_setting('memdb.callers_role'), true),
            set_config('memdb.rebuild_requested', '', true);
end
$$;
