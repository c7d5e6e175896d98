create or replace function memdb.changes(
    scope text, after bigint default 0, max_event_id bigint default null, max_events integer default null
) returns setof memdb.event
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
begin
    if max_events < 0 then
        raise exception 'max_events is %', max_events using errcode = 'MD001', hint = 'Pass a count, or null for all.';
    end if;
    return query
    select * from memdb._events(scope) e
    where e.id > coalesce(after, 0) and e.id <= _head
    order by e.id limit max_events;
end
$$;

comment on function memdb.changes is
    'The events after an id, in commit order. Resume from the last id seen, and none is missed.';
