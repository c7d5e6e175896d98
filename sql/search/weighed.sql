-- Fills in how common each clue is among the cards that hold at the search's clocks, whatever its filters.
-- Ten imagined cards keep the weights sensible in a scope that has only a few.
create or replace function memdb._weighed(lens memdb._lens, clues memdb._clue[], needle_matches memdb._match[])
returns memdb._clue[]
language plpgsql stable as $$
begin
    lens.is_filtered := false;
    return array(
        select row(
            c.channel, c.pattern, c.role, k.kin, p.cards + n.cards,
            sum(p.terms) over () / nullif(sum(p.cards) over (), 0)::double precision,
            ln((lens.facts + 10 + 1) / (least(p.cards + n.cards, lens.facts) + 0.5::double precision))
        )::memdb._clue
        from unnest(clues) with ordinality c,
        lateral (
            select case when c.pattern ~ '^[[:alpha:]]{4,}$' then left(c.pattern, greatest(4, length(c.pattern) - 2)) end
            offset 0
        ) k (kin),
        lateral (
            select count(*)::integer, sum(p.card_length) from memdb.postings p
            where c.channel = 'text' and memdb._posts(lens, row(p.*), c.pattern, k.kin)
        ) p (cards, terms),
        lateral (
            select count(*)::integer from unnest(needle_matches) m where c.channel = 'substring' and m.clue = c.ordinality
        ) n (cards)
        order by c.ordinality
    );
end
$$;
