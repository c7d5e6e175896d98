-- Gives a role PostgreSQL's own privileges while it has any grant, and takes them back after, so that it can be dropped.
create or replace function memdb._share_with(role regrole) returns void
language plpgsql as $$
declare
    _has_grants constant boolean := exists (select from memdb.grants g where g.role = _share_with.role);
    _privilege text;
begin
    if role = (select n.nspowner from pg_namespace n where n.nspname = 'memdb') then
        return;
    end if;
    foreach _privilege in array array[
        'usage on schema memdb',
        'select on memdb.cards, memdb.tombstones, memdb.current_cards, memdb.embedder, memdb.alembic_version',
        'select (scope) on memdb.locks',
        'execute on function ' || memdb._definers()
    ] loop
        execute format(case when _has_grants then 'grant %s to %s' else 'revoke %s from %s' end, _privilege, role);
    end loop;
end
$$;

create or replace function memdb._definers() returns text
language sql stable as $$
    select string_agg(p.oid::regprocedure::text, ', ') from pg_catalog.pg_proc p
    where p.pronamespace = 'memdb'::regnamespace and p.prosecdef
$$;
