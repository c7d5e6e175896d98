-- The one place where ids are drawn. The caller holds the scope's lock, so id order is commit order.
create or replace function memdb._append_event(
    scope text, type text, recorded_at timestamptz, new_fact boolean default false
) returns bigint
language plpgsql as $$
declare
    _id constant bigint := nextval('memdb.event_ids');
begin
    insert into memdb.events (scope, id, type, recorded_at, facts)
    values (scope, _id, type, recorded_at, new_fact::integer + coalesce(
        (select e.facts from memdb.events e where e.scope = _append_event.scope order by e.id desc limit 1), 0));
    return _id;
end
$$;
