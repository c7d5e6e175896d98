-- A read's two clocks, checked and with their defaults filled in.
-- present is what as_of defaults to; facts and the three flags describe the scope under the pin.
create or replace function memdb._clock(
    inout scope text, inout as_of timestamptz, inout max_event_id bigint,
    out present timestamptz, out recorded_at timestamptz, out facts bigint,
    out has_threads boolean, out has_learned boolean, out is_tended boolean
)
language plpgsql stable security definer set search_path from current as $$
declare
    _head memdb.events;
begin
    perform memdb._authorize(scope, 'read');
    select * into _head from memdb.events e
    where e.scope = _clock.scope and e.id <= coalesce(max_event_id, 9223372036854775807)
    order by e.id desc limit 1;

    if max_event_id is not null and max_event_id is distinct from _head.id then
        perform memdb._check_pin(scope, max_event_id);
    end if;
    recorded_at := coalesce(_head.recorded_at, '-infinity');
    present := case when max_event_id is null then greatest(statement_timestamp(), recorded_at) else recorded_at end;
    -- Spans end before infinity, so 'infinity' has to be read as the last finite moment.
    as_of := least(coalesce(as_of, present), '10000-01-01 00:00Z');
    max_event_id := coalesce(_head.id, 0);
    facts := coalesce(_head.facts, 0);
    has_threads := _head.has_threads is true;
    has_learned := _head.has_learned is true;
    is_tended := _head.is_tended is true;
end
$$;

-- A pin past the newest event would let later writes into a read that claims to be frozen.
-- A distributed store numbers each scope by itself, so there it has to be the scope's newest.
create or replace function memdb._check_pin(scope text, max_event_id bigint) returns void
language plpgsql stable as $$
declare
    _newest bigint;
begin
    if max_event_id is null then
        return;
    elsif scope is not null and memdb._is_distributed() then
        select coalesce(max(e.id), 0) into _newest from memdb.events e where e.scope = _check_pin.scope;
    else
        select coalesce(max(e.id), 0) into _newest from memdb.events e where e.facts >= 0;  -- as in events_by_id
    end if;
    if max_event_id not between 0 and _newest then
        raise exception 'max_event_id % names no event yet', max_event_id
            using errcode = 'MD007', hint = 'Take a pin from memdb.head(scope) of this database.';
    end if;
end
$$;
