create or replace function memdb.search(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0
) returns setof memdb.hit
language plpgsql stable rows 10 set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _unit constant halfvec := memdb._unit_vector(embedding);
    _has_words constant boolean := coalesce(query ~ '\S', false);
    _lens memdb._lens := memdb._lens_for(scope, coalesce(as_of, now), max_event_id, since, before, kinds, tags, metadata);
    _present constant timestamptz := coalesce(now, _lens.present);
    _period memdb.period;
    _favoured tstzrange;
    _clues memdb._clue[] := '{}';
    _needle_matches memdb._match[] := '{}';
    _depth integer;
    _by_text memdb._candidate[];
    _by_substring memdb._candidate[];
    _by_vector memdb._candidate[];
    _hits memdb.hit[];
begin
    k := coalesce(k, 10);
    channels := coalesce(channels, '{vector,text,substring}');
    exact_scan := exact_scan is true;
    perform memdb._check_search(query, embedding, k, channels, expand, embedder);

    if _has_words and read_time is not false then
        _period := memdb._period_for(query, _present, as_of, since, before);
        if _period.phrase is not null then
            -- People tell of things a few days after they happen.
            _favoured := tstzrange(_period.since, _period.before + interval '72 hours');
            _lens := memdb._looking_back(_lens, _period.as_of);
        end if;
    end if;

    -- A lone channel's order is final, unless threads or times change it. A hit's evidence looks at ten rivals.
    _depth := greatest(k, case
        when (cardinality(channels) = 1 or not _has_words) and not _lens.has_threads and _favoured is null then 10 else 100
    end);

    if _has_words then
        _clues := memdb._clues(query, _period.phrase, words_too => not 'text' = any (channels) and 'substring' = any (channels));
        for _n in 1 .. cardinality(_clues) loop
            continue when _clues[_n].channel <> 'substring';
            _needle_matches := _needle_matches || memdb._needle_matches(_lens, _n, _clues[_n].pattern);
        end loop;
        _clues := memdb._weighed(_lens, _clues, _needle_matches);
        if 'text' = any (channels) then
            _by_text := memdb._text_channel(_lens, memdb._respelled(_lens, _clues), _depth, exact_scan, _favoured);
        end if;
        if 'substring' = any (channels) and cardinality(_needle_matches) > 0 then
            _by_substring := memdb._substring_channel(_clues, _needle_matches, _depth, _favoured);
        end if;
    end if;
    if _unit is not null and 'vector' = any (channels) then
        _by_vector := memdb._vector_channel(_lens, _unit, _depth, exact_scan, _favoured);
        if expand > 0 then
            _hits := memdb._fuse(_lens, _clues, _unit, _by_text || _by_vector, _by_substring, 3);
            _by_vector := memdb._vector_channel(
                _lens, memdb._expanded(_lens, _unit, _hits, expand), _depth, exact_scan, _favoured);
        end if;
    end if;

    _hits := memdb._fuse(_lens, _clues, _unit, _by_text || _by_vector, _by_substring, greatest(k, 10));
    if _has_words then
        _hits := memdb._with_evidence(_hits, query, _clues, _needle_matches
            || memdb._term_matches(_lens, _clues, array(select h.id from unnest(_hits) h)));
    end if;
    if _lens.earlier is not null or _lens.as_of <> _present then
        _hits := memdb._marked_current(_lens, _hits, _present);
    end if;
    return query select * from unnest(_hits[:k]);
end
$$;

comment on function memdb.search is
    'The k best visible cards by vector, full text and substring. It never abstains: judge by evidence, not by score.';
