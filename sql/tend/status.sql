create or replace function memdb.status(
    scope text, card_id bigint, as_of timestamptz default null, max_event_id bigint default null
) returns setof memdb.status
language plpgsql stable rows 1 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, as_of, max_event_id);
    _fact constant uuid := (memdb._intact_card(scope, card_id, _visibility.max_event_id)).fact;
    _status memdb.status := (memdb._statuses(_visibility, array[card_id], memdb._settings(scope, _visibility.max_event_id)))[1];
begin
    select coalesce(sum(u.times), 0) into _status.uses from memdb.uses u
    where u.scope = status.scope and u.fact = _fact and u.at <= _visibility.as_of and u.id <= _visibility.max_event_id;
    return next _status;
end
$$;

comment on function memdb.status is 'A card''s state and strength, its fact''s uses, and the insight that it is folded into.';
