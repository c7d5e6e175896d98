create or replace function memdb.reinforce(scope text, card_ids bigint[], at timestamptz default null) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _id bigint;
begin
    perform memdb._check_ids('card_ids', card_ids, 100000), memdb._check_time('at', at);
    _id := memdb._append_event(scope, 'use', _now);
    insert into memdb.uses
    select scope, _id, coalesce(at, _now), used.id, (memdb._intact_card(scope, used.id)).fact, count(*)
    from unnest(card_ids) used (id)
    group by used.id;
    return _id;
end
$$;

comment on function memdb.reinforce is 'Records a use of these cards'' facts, once for each mention. Returns the event''s id.';

-- The same for uses that a client has gathered, whose cards may have been erased or rolled back since.
-- It does not queue behind a writer: the client keeps them and tries again.
create or replace function memdb._record_uses(scope text, card_ids bigint[]) returns bigint
language plpgsql security definer set lock_timeout = '100ms' set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _intact bigint[];
begin
    perform memdb._authorize(scope, 'write');
    _intact := array(select used.id from unnest(card_ids) used (id) where (memdb._card(scope, used.id)).text is not null);
    return case when _intact <> '{}' then memdb.reinforce(scope, _intact) end;
end
$$;
