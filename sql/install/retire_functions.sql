-- Drops the functions that were set aside, and hands their privileges to their successors. A public one that a user's
-- view or function depends on stays under its new name, where no call can mistake it, and calls its successor.
do $$
declare
    _old record;
    _new pg_proc;
    _statement text;
    _dependents text;
begin
    for _old in
        select p.*, p.oid::regprocedure as signature, i.old_name
        from memdb.installed_functions i join pg_proc p on p.proname = i.name and p.pronamespace = 'memdb'::regnamespace
        where i.old_name is not null
    loop
        select * into _new from pg_proc p where p.proname = _old.old_name and p.pronamespace = 'memdb'::regnamespace;

        -- One that an earlier upgrade kept has handed its privileges on already.
        if _new.oid is not null and obj_description(_old.oid, 'pg_proc') is distinct from 'Kept for what depends on it.' then
            execute format('revoke execute on function %s from public', _new.oid::regprocedure);
            for _statement in
                select format('grant execute on function %s to %s %s', _new.oid::regprocedure,
                              coalesce(nullif(a.grantee, 0)::regrole::text, 'public'),
                              case when a.is_grantable then 'with grant option' end)
                from aclexplode(coalesce(_old.proacl, acldefault('f', _old.proowner))) a
            loop
                execute _statement;
            end loop;
        end if;

        -- The triggers that sql/ still has are bound to the new functions by now, and privileges.sql restores the policies.
        for _statement in
            select format('drop trigger %I on %s', t.tgname, t.tgrelid::regclass)
            from pg_trigger t join pg_class c on c.oid = t.tgrelid
            where t.tgfoid = _old.oid and c.relnamespace = 'memdb'::regnamespace
            union
            select format('drop policy %I on %s', p.polname, p.polrelid::regclass)
            from pg_depend d join pg_policy p on d.classid = 'pg_policy'::regclass and p.oid = d.objid
            where d.refclassid = 'pg_proc'::regclass and d.refobjid = _old.oid and p.polname = 'granted_scopes'
        loop
            execute _statement;
        end loop;

        select string_agg(distinct pg_describe_object(d.classid, d.objid, 0), ', ') into _dependents
        from pg_depend d where d.refclassid = 'pg_proc'::regclass and d.refobjid = _old.oid and d.deptype = 'n';
        if _dependents is null then
            execute format('drop function %s', _old.signature);
            continue;
        elsif _new.oid is null or starts_with(_old.old_name, '_') then
            raise exception 'the upgrade removes or changes memdb.%, which is used by %', _old.old_name, _dependents
                using errcode = 'MD010', hint = 'Drop that, or have it use public functions only. Nothing has changed.';
        end if;

        -- With the body checked, so that a successor that does not fit fails the upgrade, and not the user's view.
        perform set_config('check_function_bodies', 'on', true);
        execute format(
            'create or replace function memdb.%I(%s) returns %s language sql %s as %L',
            _old.proname, pg_get_function_arguments(_old.oid), pg_get_function_result(_old.oid),
            case _new.provolatile when 'v' then 'volatile' else 'stable' end, (
                select format(
                    'select %s from memdb.%I(%s) result',
                    coalesce(string_agg(format('result.%I', a.name), ', ' order by a.n) filter (where a.mode in ('o', 'b', 't')), '*'),
                    _new.proname,
                    string_agg(format('%1$I => %1$I', a.name), ', ' order by a.n) filter (where coalesce(a.mode, 'i') in ('i', 'b')))
                from unnest(_old.proargnames, _old.proargmodes) with ordinality a (name, mode, n)
            ));
        perform set_config('check_function_bodies', 'off', true);
        execute format('comment on function %s is %L', _old.signature, 'Kept for what depends on it.');

        -- It runs as its caller, so the successor's privileges are the ones that count.
        for _statement in
            select format('revoke execute on function %s from %s cascade', _old.signature, a.grantee::regrole)
            from aclexplode(_old.proacl) a where a.grantee not in (0, _old.proowner)
        loop
            execute _statement;
        end loop;
        execute format('grant execute on function %s to public', _old.signature);
    end loop;

    delete from memdb.installed_functions i
    where i.old_name is not null and to_regproc(format('memdb.%I', i.name)) is null;
end
$$;
