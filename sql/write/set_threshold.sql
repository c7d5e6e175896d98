create or replace function memdb.set_threshold(scope text, threshold double precision, embedder text default null)
returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _id bigint;
begin
    perform memdb._check_text('embedder', embedder, 1024);
    if threshold not between -10 and 10 then
        raise exception 'threshold is %', threshold
            using errcode = 'MD001', hint = 'Evidence runs from about 0 to 2. Null restores the default.';
    end if;
    _id := memdb._append_event(scope, 'calibrate', memdb._lock(scope));
    insert into memdb.calibrations values (scope, _id, embedder, threshold);
    return _id;
end
$$;

comment on function memdb.set_threshold is
    'Stores what memdb.threshold answers from now on; null restores the default. Returns the event''s id.';
