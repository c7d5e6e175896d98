-- Each clue's inverse document frequency among the visible cards.
-- Ten imagined cards keep the weights sensible in a scope that has only a few.
create or replace function memdb._weights(lens memdb._lens, clues memdb._clue[], matches memdb._match[])
returns double precision[]
language sql immutable as $$
    select array_agg(ln((lens.facts + 10 + 1) / (coalesce(m.cards, 0) + 0.5::double precision)) order by n)
    from generate_series(1, cardinality(clues)) n
    left join (select clue, count(*) as cards from unnest(matches) group by clue) m on m.clue = n
$$;

-- The best cards of the text channel (BM25) or of the substring channel.
create or replace function memdb._word_channel(
    channel text, clues memdb._clue[], weights double precision[], matches memdb._match[],
    depth integer, favoured tstzrange
) returns memdb._candidate[]
language plpgsql immutable as $$
begin
    return array(
        select row(channel, card_id, score)::memdb._candidate
        from (
            -- Rounded, so that the order of addition cannot break a tie.
            select m.card_id, round(1e9 * sum(weights[m.clue] * m.strength
                * case when m.valid_from <@ favoured then memdb._time_boost() else 1 end)) / 1e9 as score
            from unnest(matches) m
            where m.clue = any (array(
                select n::integer from unnest(clues) with ordinality c (channel, pattern, role, n)
                where c.channel = _word_channel.channel
            ))
            group by m.card_id
        ) scored
        order by score desc, card_id desc limit depth
    );
end
$$;
