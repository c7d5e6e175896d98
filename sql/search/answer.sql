-- A search, and whether to answer from it. The type memdb._search_options lists the options.
create or replace function memdb._search(
    scope text, query text, embedding real[], options jsonb,
    out hits memdb.hit[], out threshold double precision, out period memdb.period, out reason text
)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _asked memdb._search_options := jsonb_populate_record(null::memdb._search_options, options);
    _unit constant halfvec := memdb._unit_vector(embedding);
    _visibility constant memdb._visibility := memdb._visibility_for(
        scope, coalesce(_asked.as_of, _asked.now), _asked.max_event_id, _asked.since, _asked.before,
        _asked.kinds, _asked.tags, _asked.metadata);
    _found record;
    _retyped text;
begin
    _asked := memdb._checked_search(query, embedding, _asked, options);
    perform memdb._check_rebuilt(scope);
    threshold := coalesce(_asked.threshold, memdb._threshold(scope, _asked.embedder, _visibility.max_event_id));

    -- A pasted text would drown the question beside it. If that finds nothing, the text may be what is asked about.
    if cardinality(_asked.channels) > 1 and memdb._question_in(query) is not null then
        _found := memdb._search_steps(_visibility, memdb._question_in(query), memdb._unit_vector(_asked.question_embedding), _asked);
        if memdb._answers(_found.hits, threshold + memdb._sure_margin()) then
            hits := _found.hits;
            period := _found.period;
        end if;
    end if;
    if hits is null then
        _found := memdb._search_steps(_visibility, case when query ~ '\S' then query end, _unit, _asked);
        if 'text' = any (_asked.channels) and _found.parts <> '{}' and not memdb._has_held_word(_found.parts) then
            _retyped := memdb._in_other_layout(_visibility, query);
        end if;
        if _retyped is not null then
            _found := memdb._search_steps(_visibility, _retyped, null, _asked);  -- The vector of the wrong letters means nothing.
        end if;
        hits := _found.hits;
        period := _found.period;
    end if;

    for _n in 1 .. cardinality(hits) loop
        hits[_n].is_unsure := hits[_n].evidence < threshold + memdb._sure_margin();
    end loop;
    if cardinality(hits) > 0 then
        reason := case when not memdb._answers(hits, threshold) then 'weak_evidence' end;
    else
        perform from memdb.spans s
        where s.scope = _search.scope and tstzrange(s.since, s.until) @> _visibility.as_of
          and int8range(s.known_from, s.known_until) @> _visibility.max_event_id and s.fact >= memdb._least_fact()
        limit 1;
        reason := case when found then 'no_match' else 'empty_scope' end;
    end if;
end
$$;

create or replace function memdb._answers(hits memdb.hit[], threshold double precision) returns boolean
language plpgsql immutable as $$
begin
    return exists (select from unnest(hits) h where h.evidence >= threshold);
end
$$;

-- How far above the threshold evidence has to be before a hit is no longer unsure.
create or replace function memdb._sure_margin() returns double precision
language sql immutable as $$
    select 0.2::float
$$;
