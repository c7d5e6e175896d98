-- Each part's share of the query, or null if no part counts as evidence. An identifier says more than a word does.
create or replace function memdb._shares(parts memdb._query_part[]) returns double precision[]
language plpgsql immutable as $$
begin
    return (
        select array_agg(weight / total order by n)
        from (
            select c.ordinality as n, w.weight, sum(w.weight) over () as total
            from unnest(parts) with ordinality c,
            lateral (select c.weight * case
                when role not in ('name', 'word') then 0 when (channel, role) = ('substring', 'name') then 3 else 1
            end) w (weight)
        ) weighed
        where total > 0
    );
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
