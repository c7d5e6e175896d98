create or replace function memdb.link(
    scope text, card_id bigint, to_id bigint default null, type text default null,
    weight double precision default null, at timestamptz default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
begin
    return memdb._append_link(scope, card_id, to_id, coalesce(type, 'related_to'), coalesce(weight, 1), coalesce(at, _now), _now);
end
$$;

comment on function memdb.link is
    'Links one card''s fact to another''s, or changes that link''s weight. Returns the event''s id.';

create or replace function memdb.unlink(
    scope text, card_id bigint, to_id bigint default null, type text default null, at timestamptz default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
begin
    return memdb._append_link(scope, card_id, to_id, type, null, coalesce(at, _now), _now);
end
$$;

comment on function memdb.unlink is
    'Removes the links between two facts, in both directions: those of one type, or all. Returns the event''s id.';
