create or replace function memdb.get(
    scope text, key text, as_of timestamptz default null, max_event_id bigint default null
) returns setof memdb.card
language plpgsql stable rows 1 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
begin
    perform memdb._check_key(key);
    return query
    select c.* from memdb.spans s, memdb._card(get.scope, s.card_id) c
    where s.scope = get.scope and s.fact = memdb._hash(get.key)
      and s.known_from <= _clock.max_event_id and s.known_until > _clock.max_event_id
      and s.since <= _clock.as_of and s.until > _clock.as_of;
end
$$;

comment on function memdb.get is 'The version of a fact that holds at as_of: one row, or none.';
