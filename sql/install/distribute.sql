-- Turns the store into a distributed one. citus_tables.sql then spreads the tables.
do $$
declare
    _table regclass;
    _trigger record;
begin
    if not exists (select from pg_extension where extname = 'citus') then
        raise exception 'database % has no Citus', current_database()
            using errcode = 'MD010', hint = 'Connect to the coordinator, in a database with CREATE EXTENSION citus.';
    elsif to_regclass('memdb.event_ids') is null then
        return;
    elsif exists (select from memdb.grants) then
        raise exception 'a distributed store cannot tell roles apart' using errcode = 'MD010', hint = 'Revoke all access first.';
    elsif to_regclass('memdb.next_vectors') is not null then
        raise exception 'a distributed store cannot change its model, and a change is under way'
            using errcode = 'MD010', hint = 'Finish it first, or give it up with `memdb reembed --cancel`.';
    end if;

    -- They would keep the coordinator's copy of the rows from being emptied. Applying sql/ puts them back.
    for _trigger in
        select t.tgname, t.tgrelid::regclass as target from pg_trigger t where t.tgfoid = to_regproc('memdb._refuse_change')
    loop
        execute format('drop trigger %I on %s', _trigger.tgname, _trigger.target);
    end loop;

    for _table in select p.polrelid from pg_policy p where p.polname = 'granted_scopes' loop
        execute format('drop policy granted_scopes on %s', _table);
        execute format('alter table %s disable row level security', _table);
    end loop;
    -- It stays empty, but workers plan queries on it. With no primary key, it could not be copied to a new one.
    alter table memdb.grants replica identity full;
    perform create_reference_table('memdb.embedder'), create_reference_table('memdb.grants');
    drop sequence memdb.event_ids;
end
$$;
