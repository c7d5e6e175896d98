-- Before a change of revision, lets the transactions that use memdb end, and holds new ones back until commit.
-- Calls queue behind a lock that is waited for, so each try is short, and gives back all its locks if it fails.
do $$
declare
    _timeout constant text := coalesce(nullif(current_setting('lock_timeout'), '0'), '60s');
    _deadline constant timestamptz := clock_timestamp() + _timeout::interval;
    _patience_ms integer := 100;
begin
    if current_setting('memdb.from_revision') in ('', current_setting('memdb.to_revision')) then
        return;
    elsif current_setting('transaction_isolation') <> 'read committed' then
        raise exception 'an upgrade cannot run at %', current_setting('transaction_isolation')
            using errcode = 'MD001', hint = 'It has to see what commits while it waits: use read committed.';
    end if;
    loop
        begin
            -- Clients take this table first, so waiting for it cannot deadlock with them.
            perform set_config('lock_timeout', _patience_ms::text, true);
            if to_regclass('memdb.schema_state') is not null then
                lock memdb.schema_state;
            end if;
            -- Plain SQL starts at one of these, in any order. Giving up well within deadlock_timeout spares it.
            perform set_config('lock_timeout', '200ms', true);
            if to_regclass('memdb.event_ids') is not null and to_regclass('memdb.current_cards') is not null then
                lock memdb.current_cards;
            end if;
            lock memdb.locks, memdb.events;
            exit;
        exception when lock_not_available or deadlock_detected then
            if clock_timestamp() > _deadline then
                raise exception 'other transactions have kept the upgrade waiting for % (server processes: %)', _timeout, (
                    select coalesce(string_agg(distinct l.pid::text, ', '), 'none now')
                    from pg_locks l join pg_class c on c.oid = l.relation join pg_database d on d.oid = l.database
                    where c.relnamespace = 'memdb'::regnamespace and d.datname = current_database()
                      and l.pid <> pg_backend_pid()
                ) using errcode = 'MD008', hint = 'Nothing has changed. Let them end, or set lock_timeout to wait longer.';
            end if;
        end;
        perform pg_sleep(_patience_ms / 1000.0);
        _patience_ms := least(2 * _patience_ms, 2000);
    end loop;
    -- Everyone is waiting now, so the upgrade fails rather than wait long itself.
    perform set_config('lock_timeout', '5s', true);
end
$$;
