-- The start time tells transactions apart after a restore, when ids may repeat.
create or replace function memdb._holds_lock(scope text) returns boolean
language plpgsql as $$
begin
    return exists (
        select from memdb.locks l
        where l.scope = _holds_lock.scope and l.holder = pg_current_xact_id() and l.held_from = transaction_timestamp()
    );
end
$$;

-- Takes the scope's write lock until commit, and returns the recorded_at for what the caller appends.
-- It is a row lock, so that REPEATABLE READ fails with 40001 instead of writing over what it cannot see.
create or replace function memdb._lock(scope text) returns timestamptz
language plpgsql as $$
declare
    _callers_timeout constant text := current_setting('lock_timeout');
    _timeout constant text := coalesce(nullif(_callers_timeout, '0'), '30s');
    _channel text;
begin
    perform memdb._authorize(scope, 'write');
    -- Once a transaction: each update leaves a row version that the next one has to step over.
    if not memdb._holds_lock(scope) then
        begin
            perform set_config('lock_timeout', _timeout, true);
            -- First, so that one who waits for a graph to be built holds nothing that its builder may want.
            if not memdb._is_distributed() then
                lock memdb.vectors in row exclusive mode;
            end if;
            insert into memdb.locks values (_lock.scope, pg_current_xact_id(), transaction_timestamp())
            on conflict on constraint locks_pkey do update set holder = excluded.holder, held_from = excluded.held_from
            returning channel into _channel;
            perform set_config('lock_timeout', _callers_timeout, true);
        exception when lock_not_available then
            raise exception 'another transaction has been writing to scope % for over %', quote_literal(scope), _timeout
                using errcode = 'MD008', hint = 'Commit it sooner, let it finish building an index, or set lock_timeout to wait longer.';
        end;
        if _channel is not null and not memdb._is_distributed() then
            perform pg_notify(_channel, '');
        end if;
    end if;
    return greatest(
        clock_timestamp(),
        (select e.recorded_at from memdb.events e where e.scope = _lock.scope order by e.id desc limit 1)
    );
end
$$;
