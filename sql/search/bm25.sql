-- The best cards by BM25, from the postings.
create or replace function memdb._bm25(visibility memdb._visibility, parts memdb._query_part[], depth integer, favoured tstzrange)
returns memdb._candidate[]
language plpgsql stable set enable_sort = off as $$
declare
    _unfiltered memdb._visibility := visibility;
begin
    _unfiltered.is_filtered := false;  -- Filters read the card, so they come last, and stop when enough have passed.
    return array(
        select row('text', card_id, score, rank() over (order by score desc), match)::memdb._candidate
        from (
            select card_id, memdb._rounded(match * memdb._timeliness(valid_from, favoured)) as score, memdb._rounded(match) as match
            from (
                select p.card_id, min(p.valid_from) as valid_from, sum(c.weight * memdb._saturation(p.frequency, p.card_length / c.length)) as match
                from unnest(parts) c,
                lateral (
                    select p.card_id, p.valid_from, p.card_length, sum(p.occurrences * form.weight) as frequency
                    from (select term, memdb._form_weight(c, term) from unnest(c.forms) term offset 0) form (term, weight),
                    lateral (select * from memdb.postings b where memdb._block_matches(_unfiltered, row(b.*), form.term) order by b.is_live) b,
                    memdb._visible_postings(_unfiltered, row(b.*)) p
                    group by p.card_id, p.valid_from, p.card_length
                ) p
                where c.cards > 0
                group by p.card_id
            ) summed
            order by score desc, card_id desc limit case when not visibility.is_filtered then depth end
        ) scored
        where not visibility.is_filtered or memdb._passes_filters(visibility, card_id)
        limit depth
    );
end
$$;

-- The scores of these cards alone, from their own terms. A card that holds none of the parts has no row.
create or replace function memdb._bm25_of_cards(visibility memdb._visibility, parts memdb._query_part[], card_ids bigint[])
returns table (card_id bigint, valid_from timestamptz, match double precision)
language plpgsql stable as $$
declare
    _forms constant text[] := array(select unnest(c.forms) from unnest(parts) c);
begin
    return query
    select t.card_id, t.valid_from, (
        select sum(c.weight * memdb._saturation(frequency, t.card_length / c.length))
        from unnest(parts) c,
        lateral (
            select sum(t.occurrences[array_position(t.terms, term)] * memdb._form_weight(c, term)) from (select unnest(c.forms)) form (term)
        ) held (frequency)
    )
    from unnest(card_ids) given (id),
    lateral (select * from memdb.texts t where t.scope = visibility.scope and t.card_id = given.id and t.terms && _forms limit 1) t;
end
$$;

-- How much the occurrences of one of a part's forms count.
create or replace function memdb._form_weight(part memdb._query_part, form text) returns double precision
language sql immutable as $$
    select case when form = part.pattern then 1 when form = any (part.variants) then 0.8 else 0.5::float end
$$;

-- BM25's term frequency part, with k1 = 0.9 and b = 0.75.
create or replace function memdb._saturation(frequency double precision, relative_length double precision)
returns double precision
language sql immutable as $$
    select (1 + 0.9) / (1 + 0.9 * (1 - 0.75 + 0.75 * relative_length) / frequency)
$$;
