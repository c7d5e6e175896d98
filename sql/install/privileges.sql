-- Row security for the tables that tenants may read, and privileges on functions that are new in this revision.
do $$
declare
    _table regclass;
begin
    execute format('revoke execute on function %s from public', memdb._definers());
    if memdb._is_distributed() then
        return;
    end if;
    foreach _table in array '{memdb.locks,memdb.cards,memdb.tombstones}'::regclass[] loop
        continue when exists (select from pg_policy p where p.polrelid = _table and p.polname = 'granted_scopes');
        execute format('alter table %s enable row level security', _table);
        execute format($ddl$
            create policy granted_scopes on %s for select
            using ((select memdb._permits(null, 'read')) or scope in (select memdb._granted_scopes()))
        $ddl$, _table);
    end loop;
    delete from memdb.grants g where not exists (select from pg_roles r where r.oid = g.role);
    perform memdb._share_with(role) from (select distinct g.role from memdb.grants g) grantees;
end
$$;
