-- The visible turn before each of these cards. A model that reads a reply needs what it replies to.
create or replace function memdb._turns_before(
    scope text, card_ids bigint[], as_of timestamptz default null, max_event_id bigint default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null
) returns table (card_id bigint, text text)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, as_of, max_event_id, since, before, kinds, tags, metadata);
begin
    return query
    select n.centre_id, (memdb._card(scope, n.card_id)).text from memdb._neighbours(_visibility, array(select distinct unnest(card_ids)), 1) n
    where n.distance = -1;
end
$$;
