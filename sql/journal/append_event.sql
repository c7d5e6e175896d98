-- The one place where ids are drawn. The caller holds the scope's lock, so id order is commit order.
-- A distributed store has no sequence, which would jump back and forth between nodes: it counts on from the head.
create or replace function memdb._append_event(
    scope text, type text, recorded_at timestamptz,
    new_fact boolean default false, in_thread boolean default false, is_insight boolean default false
) returns bigint
language plpgsql as $$
declare
    _head memdb.events;
    _id bigint;
begin
    select * into _head from memdb.events e where e.scope = _append_event.scope order by e.id desc limit 1;
    _id := coalesce(nextval(to_regclass('memdb.event_ids')), _head.id + 1, 1);
    insert into memdb.events (scope, id, type, recorded_at, recorded_by, facts, has_threads, has_learned, is_tended)
    values (scope, _id, type, recorded_at, memdb._caller(), coalesce(_head.facts, 0) + new_fact::integer,
            _head.has_threads is true or in_thread, _head.has_learned is true or type = 'learn',
            _head.is_tended is true or is_insight or type in ('use', 'feedback', 'configure'));
    -- For a client that loses the reply to its COMMIT, and has to look for this event.
    perform set_config('memdb.appended', concat_ws(' ', _id, extract(epoch from recorded_at), scope), true);
    return _id;
end
$$;

create or replace function memdb._is_distributed() returns boolean
language sql stable as $$
    select to_regclass('memdb.event_ids') is null
$$;
