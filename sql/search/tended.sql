-- Gives hits their strength and valence. With reorders, insights and strength may change their places too.
create or replace function memdb._tended(lens memdb._lens, hits memdb.hit[], reorders boolean, prefer_valence double precision)
returns memdb.hit[]
language plpgsql stable as $$
declare
    _settings constant jsonb := memdb._settings(lens.scope, lens.max_event_id);
    _half_life constant double precision := case when reorders and (_settings -> 'decay')::boolean
        then 86400 * (_settings ->> 'half_life_days')::float end;
    _card_ids constant bigint[] := array(select h.id from unnest(hits) h);
    _statuses constant memdb.status[] := memdb._statuses(lens, _card_ids, _settings);
    _has_sources boolean := false;
    _felt record;
begin
    for _n in 1 .. cardinality(hits) loop
        hits[_n].strength := _statuses[_n].strength;
        _has_sources := _has_sources or _statuses[_n].insight_id is not null;
    end loop;
    if exists (select from memdb.outcomes o where o.scope = lens.scope) then
        for _felt in
            select * from memdb._valences(lens, _card_ids, array(select memdb._unit_of(lens, id) from unnest(_card_ids) id), _settings)
        loop
            hits[_felt.place].valence := _felt.valence;
            hits[_felt.place].valence_confidence := _felt.confidence;
        end loop;
    end if;
    if reorders and _has_sources then
        hits := memdb._insights_first(hits, _statuses);
    end if;
    if _half_life is not null or prefer_valence > 0 then
        hits := memdb._preferred(hits, lens.as_of, _half_life, coalesce(prefer_valence, 0));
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
            hits[_source].score := 0.2 * hits[_source].score;
        end if;
    end loop;
    return array(select h from unnest(hits) h order by h.score desc, h.id desc);
end
$$;

-- A stronger, newer or better rewarded hit moves up, but never past one that answers clearly better. Scores stay with
-- the places. Decay (with a half_life) orders only the first ten, so that asking for more hits changes none of those.
create or replace function memdb._preferred(
    hits memdb.hit[], as_of timestamptz, half_life double precision, prefer_valence double precision
) returns memdb.hit[]
language plpgsql immutable as $$
declare
    _slack constant double precision := 0.1 + 0.5 * prefer_valence;
    _worths double precision[];
    _mover memdb.hit;
    _worth double precision;
    _score double precision;
begin
    for _n in 1 .. least(cardinality(hits), case when prefer_valence = 0 then 10 end) loop
        _mover := hits[_n];
        _worth := _mover.score * (1 + 0.9 * prefer_valence * _mover.valence);
        -- Age counts by itself too: an outdated note is recalled along with its correction, and use would entrench it.
        if half_life is not null then
            _worth := _worth * _mover.strength ^ 0.3
                * 0.66::float ^ least(memdb._half_lives(as_of - _mover.valid_from, _mover.metadata, half_life), 1);
        end if;
        _worths[_n] := _worth;
        for _place in reverse _n - 1 .. 1 loop
            exit when _worths[_place] >= _worth or hits[_place].evidence > _mover.evidence + _slack;
            _score := hits[_place].score;
            hits[_place + 1] := hits[_place];
            hits[_place + 1].score := _mover.score;
            _mover.score := _score;
            hits[_place] := _mover;
            _worths[_place + 1] := _worths[_place];
            _worths[_place] := _worth;
        end loop;
    end loop;
    return hits;
end
$$;
