-- How well each card, by itself, answers the query. Unlike a fused score, this compares across queries and scopes.
-- Hits come best first. The weights were fitted on benchmarks/abstention.py.
create or replace function memdb._with_evidence(hits memdb.hit[], query text, parts memdb._query_part[], matches memdb._match[])
returns memdb.hit[]
language plpgsql stable as $$
declare
    _measured record;
begin
    for _measured in select * from memdb._evidence(hits, query, parts, matches) loop
        hits[_measured.place].coverage := _measured.coverage;
        hits[_measured.place].evidence := _measured.evidence;
    end loop;
    return hits;
end
$$;

create or replace function memdb._evidence(hits memdb.hit[], query text, parts memdb._query_part[], matches memdb._match[])
returns table (place integer, coverage double precision, evidence double precision)
language plpgsql stable as $$
#variable_conflict use_column
declare
    _shares constant double precision[] := memdb._shares(parts);
    _card_ids constant bigint[] := array(select h.id from unnest(hits) h);
    _names constant integer[] := array(select n from generate_subscripts(parts, 1) n where parts[n].role = 'name');
    _identifiers constant integer[] := array(select n from unnest(_names) n where parts[n].channel = 'substring');
    _is_cyrillic constant boolean := query ~ '[А-я]';
begin
    return query
    with held as materialized (
        select m.card_id, m.part, m.held, m.held * _shares[m.part] as share
        from unnest(matches) m
        where m.card_id = any (_card_ids) and _shares[m.part] > 0 and m.held > 0
    ), measured as materialized (
        select c.id as card_id, c.ordinality::integer as place, c.text, c.thread is not null as is_turn, c.similarity,
               h.coverage, h.terms, h.parts_held, h.shares_held,
               h.names < cardinality(_names) as lacks_name,
               h.identifiers > 0 and h.identifiers = cardinality(_identifiers) as has_identifiers,
               -- Without a vector, the words have to speak for the meaning too.
               coalesce(c.similarity, 1.3 * h.coverage) as meaning,
               -- From 0 for a single statement to 1 for a passage of several. An insight says one thing several times.
               case when c.thread is null and c.kind <> 'insight'
                   then least(greatest((length(c.text) - 80) / 120.0, 0), 1) else 0 end::real as bulk
        from unnest(hits) with ordinality c
        cross join lateral (
            select least(coalesce(sum(share), 0), 1) as coverage, count(*) as terms,
                   array_agg(part) as parts_held, array_agg(share) as shares_held,
                   count(*) filter (where part = any (_names)) as names,
                   count(*) filter (where part = any (_identifiers)) as identifiers
            from held where held.card_id = c.id
        ) h
    ), theirs as materialized (
        select rival.place, rival.meaning, h.part, h.share from measured rival, unnest(parts_held, shares_held) h (part, share)
        where rival.place <= 10 and rival.meaning > 0
    )
    select m.place, m.coverage, case
        when _shares is null then m.meaning
        -- Across alphabets, missing words say nothing.
        when m.similarity is not null and m.coverage = 0 and _is_cyrillic <> (m.text ~ '[А-я]')
            then m.similarity * (1.15 + 0.35 * m.bulk)
        -- Models make little of identifiers, and nothing finds one by chance.
        when m.has_identifiers and not m.lacks_name then m.meaning + m.coverage
        when m.is_turn then m.meaning + 0.7 * m.coverage - 0.2 * m.lacks_name::integer
        else
            -- A statement is about someone else if it lacks a name, and about something else
            -- if it lacks words that other likely cards have: scattered words are not an answer.
            case when m.bulk = 1 then 0 else (1 - m.bulk) * (
                m.meaning + 0.7 * m.coverage - 0.8 * m.lacks_name::integer - least(8 * coalesce((
                    select t.meaning * sum(greatest(t.share - coalesce(m.shares_held[array_position(m.parts_held, t.part)], 0), 0))
                    from theirs t
                    where m.coverage < 0.999
                    group by t.place, t.meaning
                    order by 1 desc offset 1 limit 1  -- One such card may be chance; two show the scope's wording.
                ), 0), 1)
                -- So it is if it shares only the question's frame, as several others do, and no name points to it.
                - case when m.coverage < 0.999 and m.terms >= 2 and cardinality(_names) = 0 and 3 <= (
                    select count(*) from measured twin where twin.place <= 10 and twin.coverage = m.coverage
                ) then 0.25 else 0 end
            ) end
            -- A passage holds many words by chance, so those that meet in one sentence count the most.
            + case when m.bulk = 0 then 0 else m.bulk * (
                0.75 * m.meaning + 0.35 * m.coverage - 0.15 * m.lacks_name::integer + 0.6 * coalesce((
                    select sum(h.share)
                    from regexp_split_to_table(memdb._normalize(m.text), '(?<=\w{3}[.!?])\s|\n') with ordinality s (sentence, n)
                    join held h on h.card_id = m.card_id
                        and strpos(s.sentence, left(parts[h.part].pattern, greatest(length(parts[h.part].pattern) - 1, 4))) > 0
                    group by s.n
                    order by 1 desc limit 1
                ), 0)
            ) end
    end
    from measured m;
end
$$;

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
