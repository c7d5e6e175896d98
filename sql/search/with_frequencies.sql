-- Fills in how common each part is among the cards that hold at the search's clocks, whatever its filters.
-- Ten imagined cards keep the weights sensible in a scope that has only a few.
create or replace function memdb._with_frequencies(visibility memdb._visibility, parts memdb._query_part[], needle_matches memdb._match[])
returns memdb._query_part[]
language plpgsql stable as $$
begin
    visibility.is_filtered := false;
    return array(
        select row(
            c.channel, c.pattern, c.role, c.prefix, p.cards + n.cards,
            sum(p.terms) over () / nullif(sum(p.cards) over (), 0)::double precision,
            ln((visibility.facts + 10 + 1) / (least(p.cards + n.cards, visibility.facts) + 0.5::double precision)),
            c.name, c.variants, c.likeness
        )::memdb._query_part
        from unnest(parts) with ordinality c,
        lateral (
            select sum(p.cards)::integer, sum(p.terms)
            from unnest(c.pattern || c.variants, array[c.prefix]) f (term, prefix), unnest(memdb._live_flags(visibility)) live_flag,
            lateral (
                select count(*), sum(p.card_length) from memdb.postings p
                where c.channel = 'text' and memdb._posting_matches(visibility, row(p.*), live_flag, f.term, f.prefix)
            ) p (cards, terms)
        ) p (cards, terms),
        lateral (
            select count(*)::integer from unnest(needle_matches) m where c.channel = 'substring' and m.part = c.ordinality
        ) n (cards)
        order by c.ordinality
    );
end
$$;
