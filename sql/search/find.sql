-- The channels' candidates for a question, and what its words turn out to be in this scope.
create or replace function memdb._find(
    visibility memdb._visibility, asked memdb._search_options, depth integer, inout question memdb._question, time_phrase text,
    out candidates memdb._candidate[], out needle_matches memdb._match[]
)
language plpgsql stable as $$
declare
    _parts memdb._query_part[] := '{}';
    _by_vector memdb._candidate[];
begin
    needle_matches := '{}';
    if question.text is not null then
        _parts := memdb._query_parts(
            question.text, time_phrase, words_too => not 'text' = any (asked.channels) and 'substring' = any (asked.channels));
        if cardinality(_parts) > 32 or _parts[cardinality(_parts) - 2].channel = 'substring' then  -- The needles come last.
            _parts := memdb._most_telling_parts(visibility, _parts);
        end if;
        for _n in 1 .. cardinality(_parts) loop
            continue when _parts[_n].channel <> 'substring';
            needle_matches := needle_matches || case when memdb._is_posted(_parts[_n])
                then memdb._pair_matches(visibility, _n, _parts[_n].pattern)
                else memdb._needle_matches(visibility, _n, _parts[_n].pattern, memdb._enough_matches(visibility, asked, _parts[_n], depth))
            end;
        end loop;
        _parts := memdb._with_frequencies(visibility, memdb._with_variants(visibility, _parts), needle_matches);
        question.shares := memdb._shares(_parts);
        if 'text' = any (asked.channels) then
            candidates := memdb._text_channel(visibility, _parts, depth, asked.exact_scan, question.favoured);
        end if;
        if 'substring' = any (asked.channels) and cardinality(needle_matches) > 0 then
            candidates := candidates || memdb._substring_channel(_parts, needle_matches, depth, question.favoured);
        end if;
    end if;
    question.parts := _parts;

    if question.unit is not null and 'vector' = any (asked.channels) then
        _by_vector := memdb._vector_channel(visibility, question.unit, depth, asked.exact_scan, question.favoured);
        if asked.expand > 0 then
            _by_vector := memdb._vector_channel(visibility, memdb._expanded(visibility, question.unit, array(
                select r.card_id from unnest(memdb._rank_candidates(visibility, question, candidates || _by_vector, 3)) r
            ), asked.expand), depth, asked.exact_scan, question.favoured);
        end if;
        candidates := candidates || _by_vector;
    end if;
end
$$;
