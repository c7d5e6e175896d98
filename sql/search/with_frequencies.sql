-- Fills in each part's forms, and how common it is among the cards that hold at the search's clocks, whatever its filters.
-- A term with the part's prefix is a form, since forms of one word differ in their last letters where the stemmer
-- fails (выигра, выигрыш).
-- Ten imagined cards keep the weights sensible in a scope that has only a few. In a large scope, counting stops at 2,000:
-- a commoner term is taken to be halfway, on a logarithmic scale, between that and being in every card.
create or replace function memdb._with_frequencies(visibility memdb._visibility, parts memdb._query_part[], needle_matches memdb._match[])
returns memdb._query_part[]
language plpgsql stable set enable_sort = off as $$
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
            c.name, c.variants, c.likeness, f.forms
        )::memdb._query_part
        from unnest(parts) with ordinality c,
        lateral (
            select case when c.channel = 'text' then c.pattern || c.variants || array(
                select b.term collate "default" from memdb.postings b
                where b.scope = visibility.scope and b.term between c.prefix and c.prefix || U&'\+10FFFF' and b.first_id = 0
                  and b.term <> all (c.pattern || c.variants) and length(b.term) <= length(c.pattern) + 3 + (length(c.pattern) >= 6)::integer
            ) end offset 0
        ) f (forms),
        lateral (
            select case when count(*) > _most then 2 + sqrt(_most * visibility.facts) else count(*) end::integer, count(*), sum(p.card_length)
            from (
                select p.card_length from (select unnest(f.forms)) form (term),
                lateral (select * from memdb.postings b where memdb._block_matches(visibility, row(b.*), form.term) order by b.is_live) b,
                memdb._visible_postings(visibility, row(b.*)) p
                limit _most + 1
            ) p
        ) p (cards, counted, terms),
        lateral (select coalesce(cardinality(array_positions(_needle_parts, c.ordinality::integer)), 0)) n (cards)
        order by c.ordinality
    );
end
$$;
