-- The whole journal in its public shape. What has been erased is left out.
create or replace function memdb._events(scope text) returns setof memdb.event
language sql stable as $$
    select e.id, e.scope, e.type, e.recorded_at, e.recorded_by, coalesce(c.key, t.key),
           c.text, c.value, c.valid_from, c.valid_until, c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources,
           coalesce(t.card_id, d.card_id), coalesce(t.at, d.at), t.reason,
           case when e.type = 'erase' then array(
               select stub.id from memdb.cards stub where stub.scope = _events.scope and stub.erased_by = e.id order by stub.id
           ) end,
           d.details
    from memdb.events e
    left join lateral (select * from memdb.cards c where c.scope = _events.scope and c.id = e.id limit 1) c on true
    left join lateral (select * from memdb.tombstones t where t.scope = _events.scope and t.id = e.id limit 1) t on true
    left join lateral (
        select l.card_id, l.at, jsonb_strip_nulls(jsonb_build_object('to_id', l.to_id, 'type', l.type, 'weight', l.weight))
        from memdb.links l where e.type in ('link', 'unlink') and l.scope = _events.scope and l.id = e.id
        union all
        select null, min(u.at), jsonb_build_object('card_ids', array_agg(u.card_id order by u.card_id))
        from memdb.uses u, generate_series(1, u.times) where e.type = 'use' and u.scope = _events.scope and u.id = e.id
        having count(*) > 0
        union all
        select o.card_id, o.at, jsonb_build_object('reward', o.reward)
        from memdb.outcomes o where e.type = 'feedback' and o.scope = _events.scope and o.id = e.id
        union all
        select null, null, jsonb_build_object('settings', s.settings)
        from memdb.configurations s where e.type = 'configure' and s.scope = _events.scope and s.id = e.id
        union all
        select null, null, jsonb_build_object('embedder', k.embedder, 'threshold', k.threshold)
        from memdb.calibrations k where e.type = 'calibrate' and k.scope = _events.scope and k.id = e.id
        union all
        select null, null, jsonb_build_object(
            'extractor', min(r.extractor), 'card_ids', array_agg(r.card_id order by r.card_id),
            'facts', coalesce(jsonb_object_agg(r.card_id, r.fact_ids) filter (where r.fact_ids <> '{}'), '{}'))
        from memdb.readings r where e.type = 'learn' and r.scope = _events.scope and r.id = e.id and r.extractor <> ''
        having count(*) > 0
        limit 1
    ) d (card_id, at, details) on true
    where e.scope = _events.scope and c.erased_by is null
      and (d.details is not null or e.type not in ('link', 'unlink', 'use', 'feedback'))
$$;
