create or replace function memdb.threshold(scope text, embedder text default null, max_event_id bigint default null)
returns double precision
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    return memdb._threshold(scope, embedder, (memdb._clock(scope, null, max_event_id)).max_event_id);
end
$$;

comment on function memdb.threshold is
    'The evidence that an answer needs in this scope with this model (null: none): as calibrated, or the default.';

create or replace function memdb._threshold(scope text, embedder text, head bigint) returns double precision
language plpgsql stable as $$
declare
    _calibrated double precision;
begin
    select c.threshold into _calibrated from memdb.calibrations c
    where c.scope = _threshold.scope and c.id <= head and c.embedder is not distinct from _threshold.embedder
    order by c.id desc limit 1;
    return coalesce(_calibrated, 0.7);
end
$$;
