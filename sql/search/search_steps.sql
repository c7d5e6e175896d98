-- The steps of a search, in order. The type memdb._search_options lists the options.
create or replace function memdb._search(
    scope text, query text, embedding real[], options jsonb,
    out hits memdb.hit[], out threshold double precision, out period memdb.period
)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _asked memdb._search_options := jsonb_populate_record(null::memdb._search_options, options);
    _unit halfvec := memdb._unit_vector(embedding);
    _has_words constant boolean := coalesce(query ~ '\S', false);
    _visibility memdb._visibility := memdb._visibility_for(
        scope, coalesce(_asked.as_of, _asked.now), _asked.max_event_id, _asked.since, _asked.before,
        _asked.kinds, _asked.tags, _asked.metadata);
    _present constant timestamptz := coalesce(_asked.now, _visibility.present);
    _retyped text;
    _favoured tstzrange;
    _parts memdb._query_part[] := '{}';
    _needle_matches memdb._match[] := '{}';
    _settings jsonb := memdb._default_settings();
    _reorders boolean;
    _depth integer;
    _by_text memdb._candidate[];
    _by_substring memdb._candidate[];
    _by_vector memdb._candidate[];
begin
    _asked := memdb._checked_search(query, embedding, _asked, options);
    perform memdb._check_rebuilt(scope);

    if _has_words and 'text' = any (_asked.channels) then
        _retyped := memdb._in_other_layout(_visibility, query);
        _unit := case when _retyped is null then _unit end;  -- The vector of the wrong letters means nothing.
        query := memdb._with_joined_numbers(_visibility, coalesce(_retyped, query));
    end if;

    if _has_words and _asked.read_time is not false then
        period := memdb._period_for(_visibility, query, _present, _asked.as_of);
        if period.phrase is not null then
            -- People tell of things a few days after they happen.
            _favoured := tstzrange(period.since, period.before + interval '72 hours');
            _visibility := memdb._with_period(_visibility, period);
        end if;
    end if;

    -- A lone channel's order is final, unless threads or times change it. A hit's evidence looks at ten rivals.
    _depth := greatest(_asked.k, case
        when (cardinality(_asked.channels) = 1 or not _has_words) and not _visibility.has_threads and _favoured is null then 10 else 50
    end);

    if _has_words then
        _parts := memdb._query_parts(query, period.phrase, words_too => not 'text' = any (_asked.channels) and 'substring' = any (_asked.channels));
        for _n in 1 .. cardinality(_parts) loop
            continue when _parts[_n].channel <> 'substring';
            _needle_matches := _needle_matches || memdb._needle_matches(_visibility, _n, _parts[_n].pattern);
        end loop;
        _parts := memdb._with_frequencies(_visibility, memdb._with_variants(_visibility, _parts), _needle_matches);
        if 'text' = any (_asked.channels) then
            _by_text := memdb._text_channel(_visibility, _parts, _depth, _asked.exact_scan, _favoured);
        end if;
        if 'substring' = any (_asked.channels) and cardinality(_needle_matches) > 0 then
            _by_substring := memdb._substring_channel(_parts, _needle_matches, _depth, _favoured);
        end if;
    end if;
    if _unit is not null and 'vector' = any (_asked.channels) then
        _by_vector := memdb._vector_channel(_visibility, _unit, _depth, _asked.exact_scan, _favoured);
        if _asked.expand > 0 then
            hits := memdb._fuse(_visibility, _parts, _unit, _by_text || _by_vector, _by_substring, 3);
            _by_vector := memdb._vector_channel(
                _visibility, memdb._expanded(_visibility, _unit, hits, _asked.expand), _depth, _asked.exact_scan, _favoured);
        end if;
    end if;

    -- A lone channel keeps its own order, and a question about a time is not one about what is fresh.
    _reorders := _has_words and cardinality(_asked.channels) > 1 and _favoured is null;
    -- An insight's sources make room for the hits behind them.
    _depth := greatest(_asked.k, 10);
    if _reorders and _visibility.is_tended then
        perform from memdb.derivations f where f.scope = _search.scope and f.derived_id <= _visibility.max_event_id limit 1;
        _depth := greatest(_depth, 50 * found::integer);
    end if;
    hits := memdb._fuse(_visibility, _parts, _unit, _by_text || _by_vector, _by_substring, _depth);
    if _has_words then
        hits := memdb._with_evidence(hits, query, _parts, _needle_matches
            || memdb._term_matches(_visibility, _parts, array(select h.id from unnest(hits) h)));
    end if;
    if _visibility.earlier is not null or _visibility.as_of <> _present then
        hits := memdb._with_is_current(_visibility, hits, _present);
    end if;
    if _visibility.is_tended then
        _settings := memdb._settings(scope, _visibility.max_event_id);
        hits := memdb._with_tending(_visibility, hits, _settings, _reorders);
    end if;
    _reorders := _reorders and (_settings -> 'decay')::boolean;
    if _reorders or _asked.prefer_valence > 0 then
        hits := memdb._reordered_by_strength(
            hits, _visibility.as_of, case when _reorders then memdb._half_life(_settings) end, coalesce(_asked.prefer_valence, 0));
    end if;
    hits := hits[:_asked.k];
    threshold := memdb._threshold(scope, _asked.embedder, _visibility.max_event_id);
end
$$;
