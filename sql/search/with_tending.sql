-- Gives hits their strength and valence. With reorders, insights may change their places too.
create or replace function memdb._with_tending(visibility memdb._visibility, hits memdb.hit[], settings jsonb, reorders boolean)
returns memdb.hit[]
language plpgsql stable as $$
declare
    _card_ids constant bigint[] := array(select h.id from unnest(hits) h);
    _statuses constant memdb.status[] := memdb._statuses(visibility, _card_ids, settings);
    _has_sources boolean := false;
    _felt record;
begin
    for _n in 1 .. cardinality(hits) loop
        hits[_n].strength := _statuses[_n].strength;
        _has_sources := _has_sources or _statuses[_n].insight_id is not null;
    end loop;
    if exists (select from memdb.outcomes o where o.scope = visibility.scope) then
        for _felt in
            select * from memdb._valences(visibility, _card_ids, array(select memdb._unit_of(visibility, id) from unnest(_card_ids) id), settings)
        loop
            hits[_felt.place].valence := _felt.valence;
            hits[_felt.place].valence_confidence := _felt.confidence;
        end loop;
    end if;
    if reorders and _has_sources then
        hits := memdb._insights_first(hits, _statuses);
    end if;
    return hits;
end
$$;

-- An insight takes the place of its best source, and its sources step back: but not one that answers clearly better.
create or replace function memdb._insights_first(hits memdb.hit[], statuses memdb.status[]) returns memdb.hit[]
language plpgsql immutable as $$
declare
    _card_ids constant bigint[] := array(select s.card_id from unnest(statuses) s);
    _insight integer;
    _source integer;
begin
    -- Oldest first, since an insight may be the source of a later one.
    for _source in select s.ordinality from unnest(statuses) with ordinality s where s.insight_id is not null order by s.card_id loop
        _insight := array_position(_card_ids, statuses[_source].insight_id);
        if hits[_insight].evidence >= hits[_source].evidence - 0.25 then
            hits[_insight].score := greatest(hits[_insight].score, hits[_source].score);
            hits[_source].score := 0.05 * hits[_source].score;
        end if;
    end loop;
    return array(select h from unnest(hits) h order by h.score desc, h.id desc);
end
$$;

-- If so, a search ranks more hits than it returns: an insight's sources make room for those behind them.
create or replace function memdb._has_insights(visibility memdb._visibility) returns boolean
language plpgsql stable as $$
begin
    return visibility.is_tended
       and exists (
           select from memdb.cards c
           where c.scope = visibility.scope and c.kind = 'insight' and c.id <= visibility.max_event_id and c.sources <> '{}'
       );
end
$$;
