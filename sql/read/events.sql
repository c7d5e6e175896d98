-- The whole journal in its public shape. The stubs of erased cards are left out.
create or replace function memdb._events(scope text) returns setof memdb.event
language sql stable as $$
    select e.id, e.scope, e.type, e.recorded_at, e.recorded_by, coalesce(c.key, t.key),
           c.text, c.value, c.valid_from, c.valid_until, c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources,
           t.card_id, t.at, t.reason,
           case when e.type = 'erase' then array(
               select stub.id from memdb.cards stub where stub.scope = _events.scope and stub.erased_by = e.id order by stub.id
           ) end
    from memdb.events e
    left join lateral (select * from memdb.cards c where c.scope = _events.scope and c.id = e.id limit 1) c on true
    left join lateral (select * from memdb.tombstones t where t.scope = _events.scope and t.id = e.id limit 1) t on true
    where e.scope = _events.scope and c.erased_by is null
$$;
