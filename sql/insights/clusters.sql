create or replace function memdb.clusters(scope text, as_of timestamptz default null, max_event_id bigint default null)
returns setof memdb.cluster
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, as_of, max_event_id);
    _settings constant jsonb := memdb._settings(scope, _visibility.max_event_id);
    _min_similarity constant double precision := _settings ->> 'sleep_similarity';
    _candidate_ids constant bigint[] := memdb._cluster_candidates(_visibility, _settings);
    _units constant halfvec[] := array(select memdb._unit_of(_visibility, id) from unnest(_candidate_ids) id);
    _insight_ids constant bigint[] := array(select id from unnest(_candidate_ids) id where (memdb._card(scope, id)).kind = 'insight');
    _free integer[] := array(select generate_series(cardinality(_insight_ids) + 1, cardinality(_candidate_ids)));
    _unit halfvec;
    _near integer[];
    _earlier_sources bigint[];
    _card_ids bigint[];
begin
    -- Each card in turn gathers those close to it. Sleep's own insights go first, so that a repeat joins one.
    for _n in 1 .. cardinality(_candidate_ids) loop
        continue when _n > cardinality(_insight_ids) and _n <> all (_free);
        _earlier_sources := case when _n <= cardinality(_insight_ids) then (memdb._card(scope, _candidate_ids[_n])).sources else '{}' end;
        _unit := _units[_n];
        _near := array(
            select n from (select unnest(_free)) free (n) where -(_units[n] <#> _unit) >= _min_similarity
            limit greatest(50 - cardinality(_earlier_sources), 0)
        );
        -- A card that is close to none is left out of all later comparisons, which halves them.
        if _near = array[_n] then
            _free := array_remove(_free, _n);
        end if;
        continue when _near = '{}' or cardinality(_near) + cardinality(_earlier_sources) < (_settings -> 'sleep_min_cards')::float;
        _free := array(select n from unnest(_free) n where n <> all (_near));
        _card_ids := array(select _candidate_ids[n] from unnest(_near) n);
        _card_ids := array(select distinct id from unnest(_card_ids || _earlier_sources) id order by id);
        continue when memdb._was_undone(_visibility, _card_ids);
        return next row(_card_ids, memdb._summary(scope, _card_ids), null)::memdb.cluster;
    end loop;
end
$$;

comment on function memdb.clusters is 'What sleep would fold: groups of recent, similar cards, each with its summary.';

-- Sleep's insights and then the recent cards, all in the state 'working': the newest 5,000, since each is compared with
-- each. A card with a key or a thread is not a mere repeat, and a long one is a document rather than a note.
create or replace function memdb._cluster_candidates(visibility memdb._visibility, settings jsonb) returns bigint[]
language plpgsql stable as $$
declare
    _since constant timestamptz := visibility.as_of - (settings ->> 'sleep_window_days')::float * interval '24 hours';
    _card_ids constant bigint[] := array(
        select id from (
            select c.id, c.kind from memdb.vectors v,
            lateral (select * from memdb.cards c where c.scope = visibility.scope and c.id = v.card_id limit 1) c
            where v.scope = visibility.scope and v.is_live = any (memdb._live_flags(visibility)) and not v.has_key
              and memdb._vector_is_visible(visibility, row(v.*)) and c.thread is null
              and case c.kind
                  when 'insight' then 'memdb:sleep' = any (c.tags) and memdb._is_insight(c.kind, c.sources)
                  when 'goal' then false
                  else c.valid_from >= _since and c.valid_until is null and length(c.text) <= 1900
              end
            order by c.id desc limit 5000
        ) newest
        order by kind <> 'insight', id
    );
begin
    return array(select s.card_id from unnest(memdb._statuses(visibility, _card_ids, settings)) s where s.state = 'working');
end
$$;

-- Whether these cards were in an insight that has gone though all its sources hold: someone took it back.
create or replace function memdb._was_undone(visibility memdb._visibility, card_ids bigint[]) returns boolean
language plpgsql stable as $$
begin
    return exists (
        select from unnest(memdb._with_derived(visibility.scope, card_ids[1:1])) insight_id, memdb._card(visibility.scope, insight_id) i
        where memdb._is_insight(i.kind, i.sources) and i.id <= visibility.max_event_id and i.sources @> card_ids
          and not exists (select from unnest(i.sources) source_id where memdb._held_since(visibility, source_id) is null)
    );
end
$$;
