-- Any role may LISTEN to any channel, so a scope's has a name that cannot be guessed, and carries no payload.
-- Only the owner turns it on: NOTIFY makes commits take turns across the server, and rules out PREPARE TRANSACTION.
create or replace function memdb.set_notify(scope text, enabled boolean) returns text
language plpgsql set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _channel text;
begin
    perform memdb._lock(scope);
    if enabled is null then
        raise exception 'enabled is null' using errcode = 'MD001', hint = 'Pass true or false.';
    elsif enabled and memdb._is_distributed() then
        raise exception 'a distributed store cannot notify, since its writes commit on the workers'
            using errcode = 'MD001', hint = 'Poll memdb.changes.';
    end if;
    update memdb.locks l
    set channel = case when enabled then coalesce(l.channel, 'memdb_' || replace(gen_random_uuid()::text, '-', '')) end
    where l.scope = set_notify.scope
    returning l.channel into _channel;
    return _channel;
end
$$;

comment on function memdb.set_notify is
    'Turns on or off a NOTIFY for each transaction that writes to the scope. Returns the channel, or null.';

create or replace function memdb.notify_channel(scope text) returns text
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    perform memdb._clock(scope, null, null);
    return (select l.channel from memdb.locks l where l.scope = notify_channel.scope);
end
$$;

comment on function memdb.notify_channel is 'The channel to LISTEN on for the scope''s writes, or null if it has none.';
