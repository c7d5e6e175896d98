-- Whether the caller is the one to run the scope's pass of sleep now. One that failed or hung is due again in an hour.
create or replace function memdb._claim_pass(scope text) returns boolean
language plpgsql security definer set lock_timeout = '1s' set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := clock_timestamp();
    _pause constant interval := (memdb.settings(scope) ->> 'sleep_every_hours')::float * interval '1 hour';
begin
    perform memdb._authorize(scope, 'write');
    insert into memdb.passes as p values (scope, _now)
    on conflict on constraint passes_pkey do update set started_at = _now, finished_at = null
    where _now - p.started_at >= case
        when p.finished_at is null then '1 hour' when p.error is not null then least(_pause, '1 hour') else _pause
    end;
    return found;
end
$$;

create or replace function memdb._end_pass(scope text, reason text) returns boolean
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := clock_timestamp();
begin
    perform memdb._authorize(scope, 'write');
    update memdb.passes p set finished_at = _now, error = left(reason, 500) where p.scope = _end_pass.scope;
    return found;
end
$$;

-- For a process that closes in the middle of a pass: that is no failure, and the next to look runs it.
create or replace function memdb._release_pass(scope text) returns boolean
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    perform memdb._authorize(scope, 'write');
    delete from memdb.passes p where p.scope = _release_pass.scope and p.finished_at is null;
    return found;
end
$$;

-- The scopes whose last pass failed, or has been running for over ten minutes.
create or replace function memdb._troubled_passes() returns table (scope text, started_at timestamptz, error text)
language plpgsql stable security definer set search_path from current as $$
begin
    return query
    select p.scope collate "default", p.started_at, p.error from memdb.passes p
    where (p.error is not null or p.finished_at is null and p.started_at < now() - interval '10 minutes')
      and memdb._permits(p.scope, 'read')
    order by p.started_at desc;
end
$$;
