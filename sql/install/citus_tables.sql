-- In a distributed store, spreads by scope each table that is not spread yet, such as one that a revision has added.
-- They lie side by side, so that all of a scope is on one worker.
do $$
declare
    _table regclass;
begin
    if to_regclass('memdb.event_ids') is not null then
        return;
    end if;
    for _table in
        select c.oid from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'scope'
        where c.relnamespace = 'memdb'::regnamespace and c.relkind = 'r'
          and not exists (select from pg_dist_partition d where d.logicalrelid = c.oid)
        order by c.relname <> 'events', c.relname
    loop
        perform create_distributed_table(
            _table, 'scope', colocate_with => case when _table = 'memdb.events'::regclass then 'none' else 'memdb.events' end);
        perform truncate_local_data_after_distributing_table(_table);
    end loop;
end
$$;
