create or replace function memdb.history(scope text, key text, max_event_id bigint default null)
returns setof memdb.event
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
    _fact constant uuid := memdb._hash(key);
    _ids constant bigint[] :=
        array(select c.id from memdb.cards c where c.scope = history.scope and c.fact = _fact order by c.valid_from)
        || array(select t.id from memdb.tombstones t where t.scope = history.scope and t.fact = _fact order by t.card_id);
begin
    perform memdb._check_key(key);
    return query
    select e.* from unnest(_ids) given (id), lateral (select * from memdb._events(scope) e where e.id = given.id limit 1) e
    where e.id <= _head and e.key is not null
    order by coalesce(e.valid_from, e.at), e.id;
end
$$;

comment on function memdb.history is 'A fact''s versions and tombstones, in the order in which they take effect.';
