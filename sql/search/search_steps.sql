-- The steps of a search, in order. The candidates, the shortlist and the rivals are returned for benchmarks.fit.
create or replace function memdb._search_steps(
    visibility memdb._visibility, query text, unit halfvec, asked memdb._search_options, all_candidates boolean default false,
    out hits memdb.hit[], out period memdb.period, out parts memdb._query_part[],
    out candidates memdb._ranked[], out shortlist memdb._ranked[], out rivals jsonb
)
language plpgsql stable as $$
declare
    _present constant timestamptz := coalesce(asked.now, visibility.present);
    _question memdb._question;
    _normalized text;
    _found record;
    _weighed record;
    _examined memdb._examined[];
    _is_fused constant boolean := query is not null and cardinality(asked.channels) > 1;
    _is_weighed boolean;
    _wanted integer;
    _settings jsonb := memdb._default_settings();
    _decays boolean;
    _version text;
begin
    if query is not null and 'text' = any (asked.channels) then
        query := memdb._with_joined_numbers(visibility, query);
    end if;
    _question.text := query;
    _question.unit := unit;
    _question.sentence_similarities := asked.sentence_similarities;
    _normalized := memdb._normalize(memdb._ends_of(query));
    _question.cues := case when query is null then '{}' else memdb._cues(_normalized) end;
    if query is not null and asked.read_time is not false then
        period := memdb._period_for(visibility, query, _present, asked.as_of);
        if period.phrase is not null then
            _question.period := tstzrange(period.since, period.before);
            _question.favoured := tstzrange(period.since, period.before + interval '72 hours');
            visibility := memdb._with_period(visibility, period);
        end if;
        _version := case
            when memdb._asks_for_previous(_normalized) then 'previous' when memdb._asks_for_latest(_normalized) then 'latest'
        end;
    end if;

    _is_weighed := _is_fused or query is not null and (visibility.has_threads or _question.favoured is not null);
    _found := memdb._find(visibility, asked, greatest(asked.k, case when _is_weighed then 50 else 10 end), _question, period.phrase);
    if _is_fused and memdb._is_full_of_repeats(visibility, _found.candidates, greatest(asked.k, 50)) then
        _found := memdb._find(visibility, asked, greatest(asked.k, 500), _question, period.phrase);
    end if;
    _question := _found.question;
    parts := _question.parts;

    -- A question that is only a time asks for what was written then.
    if _question.shares is null and _question.period is not null then
        hits := memdb._hits(visibility, memdb._ranked_by_date(visibility, _question, asked.k));
        hits := memdb._with_is_current(visibility, hits, _present);
        return;
    end if;

    _wanted := greatest(asked.k, case when _is_fused and memdb._has_insights(visibility) then 50 when _is_weighed then 16 else 10 end);
    candidates := case when _is_weighed then memdb._rank_candidates(visibility, _question, _found.candidates,
            case when not all_candidates then _wanted end)
        else memdb._in_channel_order(visibility, _question, _found.candidates, _wanted) end;
    shortlist := candidates[:_wanted];
    if asked.expand > 0 then
        shortlist := memdb._with_similarity_to(visibility, unit, shortlist);
    end if;
    if query is not null then
        _weighed := memdb._with_evidence(visibility, _question, shortlist, _found.needle_matches, _is_weighed);
        shortlist := _weighed.shortlist;
        _examined := _weighed.examined;
    end if;
    hits := memdb._hits(visibility, shortlist);
    if visibility.earlier is not null or visibility.as_of <> _present then
        hits := memdb._with_is_current(visibility, hits, _present);
    end if;

    -- A lone channel keeps its own order, and a question about a time is not one about what is fresh.
    _decays := _is_fused and _question.favoured is null;
    if visibility.is_tended then
        _settings := memdb._settings(visibility.scope, visibility.max_event_id);
        hits := memdb._with_tending(visibility, hits, _settings, _decays);
    end if;
    _decays := _decays and (_settings -> 'decay')::boolean;
    if all_candidates then
        rivals := to_jsonb(memdb._rivals(visibility, _question, hits, _examined, _version is not distinct from 'latest'));
    end if;
    if _decays or asked.prefer_valence > 0 then
        hits := memdb._reordered_by_strength(hits, _decays, coalesce(asked.prefer_valence, 0));
    end if;

    if _version is distinct from 'previous' and _is_fused and visibility.has_learned then
        hits := memdb._with_facts_first(visibility, hits);
    end if;
    -- After strength, so that being looked up often never lifts a hit over its newer rival.
    if _is_fused then
        hits := memdb._with_rivals(visibility, _question, hits, _examined, _version, asked.prefer_valence > 0);
    end if;
    if _version = 'previous' then
        hits := memdb._with_previous_versions(visibility, hits);
    end if;
    hits := hits[:asked.k];
end
$$;
