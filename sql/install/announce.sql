-- Records whom the schema serves, and the scopes to rebuild. Unlike a DELETE, a TRUNCATE shows in older snapshots too,
-- so that a call which began before the upgrade can tell: see memdb._client_check and memdb._check_rebuilt.
do $$
begin
    if current_setting('memdb.from_revision') <> current_setting('memdb.to_revision') then
        truncate memdb.schema_state;
        insert into memdb.schema_state values (current_setting('memdb.to_revision'), current_setting('memdb.oldest_client'));
    end if;
    if current_setting('memdb.rebuild_requested', true) = 'on' and current_setting('memdb.from_revision') <> '' then
        truncate memdb.rebuilds;
        insert into memdb.rebuilds (scope) select l.scope from memdb.locks l;
    end if;
end
$$;
