create or replace function memdb.head(scope text, recorded_at timestamptz default null, max_event_id bigint default null)
returns bigint
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
begin
    return coalesce((
        select e.id from memdb.events e
        where e.scope = head.scope and e.id <= _head and e.recorded_at <= coalesce(head.recorded_at, 'infinity')
        order by e.id desc limit 1
    ), 0);
end
$$;

comment on function memdb.head is 'The id of the scope''s newest event (by recorded_at, if given), or 0: a pin for max_event_id.';
