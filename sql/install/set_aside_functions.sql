-- Renames each installed function that sql/ no longer has, or has in a form that CREATE OR REPLACE would refuse or take
-- for an overload. What depends on it follows the new name, until retire_functions.sql deals with it.
do $$
declare
    _headings constant jsonb := current_setting('memdb.headings');
    _foreign text;
    _old record;
    _new record;
    _fits boolean;
    _aside text;
    _statement text;
begin
    if (select v.version_num from memdb.alembic_version v) is distinct from current_setting('memdb.to_revision') then
        raise exception 'this code can install only revision %', current_setting('memdb.to_revision')
            using errcode = 'MD010', hint = 'Upgrade to head.';
    end if;

    select string_agg(p.oid::regprocedure::text, ', ') into _foreign
    from pg_proc p left join memdb.installed_functions i on i.name = p.proname
    where p.pronamespace = 'memdb'::regnamespace and (i.name is not null or _headings ? p.proname)
    group by p.proname, i.name having i.name is null or count(*) > 1;
    if found then
        raise exception 'a function that memdb did not install has the name of one of memdb''s: %', _foreign
            using errcode = 'MD010', hint = 'Rename yours, or move it to another schema. Nothing has changed.';
    end if;

    for _old in
        select p.oid, i.name, p.pronargdefaults, p.prosecdef
        from memdb.installed_functions i join pg_proc p on p.proname = i.name and p.pronamespace = 'memdb'::regnamespace
        where i.old_name is null
    loop
        _fits := _headings ? _old.name;
        if _fits then
            -- An empty function with the new heading, so that the two can be compared as PostgreSQL reads them.
            execute format('create function memdb._compared_heading%s as %L', _headings ->> _old.name, '');
            select p.oid, p.pronargdefaults, p.prosecdef into _new from pg_proc p
            where p.proname = '_compared_heading' and p.pronamespace = 'memdb'::regnamespace;
            _fits := pg_get_function_identity_arguments(_new.oid) = pg_get_function_identity_arguments(_old.oid)
                and pg_get_function_result(_new.oid) = pg_get_function_result(_old.oid)
                and _new.pronargdefaults >= _old.pronargdefaults;
            execute 'drop function memdb._compared_heading';

            -- privileges.sql keeps only definers to tenants, so one that stops being a definer is opened again.
            if _old.prosecdef and not _new.prosecdef then
                execute format('grant execute on function %s to public', _old.oid::regprocedure);
                for _statement in
                    select distinct format('revoke execute on function %s from %s', _old.oid::regprocedure, g.role)
                    from memdb.grants g join pg_roles r on r.oid = g.role where r.rolname <> current_user
                loop
                    execute _statement;
                end loop;
            end if;
        end if;
        continue when _fits;

        _aside := format('_%s_before_%s', left(_old.name, 48), current_setting('memdb.to_revision'));
        execute format('alter function %s rename to %I', _old.oid::regprocedure, _aside);
        update memdb.installed_functions i set name = _aside, old_name = _old.name where i.name = _old.name;
        -- citus_after.sql makes the twin anew.
        if to_regproc(format('memdb_worker.%I', _old.name)) is not null then
            execute format('drop function memdb_worker.%I', _old.name);
        end if;
    end loop;

    delete from memdb.installed_functions i where i.old_name is null;
    insert into memdb.installed_functions (name) select jsonb_object_keys(_headings);
end
$$;
