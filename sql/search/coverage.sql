-- Each part's share of the query, or null if no part counts as evidence. An identifier says more than a word does.
create or replace function memdb._shares(parts memdb._query_part[]) returns double precision[]
language plpgsql immutable as $$
declare
    _part memdb._query_part;
    _shares double precision[] := '{}';
    _total double precision := 0;
begin
    foreach _part in array parts loop
        _shares := _shares || _part.weight * case
            when _part.role not in ('name', 'word') then 0 when _part.channel = 'substring' and _part.role = 'name' then 3 else 1
        end;
        _total := _total + _shares[cardinality(_shares)];
    end loop;
    for _n in 1 .. cardinality(_shares) loop
        _shares[_n] := _shares[_n] / nullif(_total, 0);
    end loop;
    return case when _total > 0 then _shares end;
end
$$;

-- A long text holds many words by chance, so those that meet in one sentence count the most.
create or replace function memdb._best_sentence_coverage(normalized text, matches memdb._match[], question memdb._question)
returns double precision
language plpgsql immutable as $$
declare
    _sentence text;
    _match memdb._match;
    _pattern text;
    _sum double precision;
    _best double precision := 0;
begin
    foreach _sentence in array regexp_split_to_array(normalized, '(?<=\w{3}[.!?])\s|\n') loop
        _sum := 0;
        foreach _match in array matches loop
            _pattern := question.parts[_match.part].pattern;
            if strpos(_sentence, left(_pattern, greatest(length(_pattern) - 1, 4))) > 0 then
                _sum := _sum + _match.held * question.shares[_match.part];
            end if;
        end loop;
        _best := greatest(_best, _sum);
    end loop;
    return _best;
end
$$;
