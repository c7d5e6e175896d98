-- Fills in how common each part is among the cards that hold at the search's clocks, whatever its filters.
-- Ten imagined cards keep the weights sensible in a scope that has only a few. In a large scope, counting stops at 2,000:
-- a commoner term is taken to be halfway, on a logarithmic scale, between that and being in every card.
create or replace function memdb._with_frequencies(visibility memdb._visibility, parts memdb._query_part[], needle_matches memdb._match[])
returns memdb._query_part[]
language plpgsql stable as $$
declare
    _most constant bigint := case when memdb._is_large(visibility.facts) then 2000 end;
    _needle_parts integer[];
begin
    if needle_matches <> '{}' then
        _needle_parts := array(select m.part from unnest(needle_matches) m);
    end if;
    visibility.is_filtered := false;
    return array(
        select row(
            c.channel, c.pattern, c.role, c.prefix, p.cards + n.cards,
            -- The mean length of the cards. Which of a common term's were counted would depend on later writes.
            coalesce(sum(p.terms) filter (where p.cards = p.counted) over ()::double precision
                / nullif(sum(p.counted) filter (where p.cards = p.counted) over (), 0), 20),
            ln((visibility.facts + 10 + 1) / (least(p.cards + n.cards, visibility.facts) + 0.5::double precision)),
            c.name, c.variants, c.likeness
        )::memdb._query_part
        from unnest(parts) with ordinality c,
        lateral (
            select case when count(*) > _most then 2 + sqrt(_most * visibility.facts) else count(*) end::integer, count(*), sum(p.card_length)
            from (
                select p.card_length
                from unnest(c.pattern || c.variants, array[c.prefix]) f (term, prefix), unnest(memdb._live_flags(visibility)) live_flag,
                lateral (
                    select p.card_length from memdb.postings p
                    where c.channel = 'text' and memdb._posting_matches(visibility, row(p.*), live_flag, f.term, f.prefix) offset 0
                ) p
                limit _most + 1
            ) p
        ) p (cards, counted, terms),
        lateral (select coalesce(cardinality(array_positions(_needle_parts, c.ordinality::integer)), 0)) n (cards)
        order by c.ordinality
    );
end
$$;
