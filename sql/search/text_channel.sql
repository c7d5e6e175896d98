-- The best cards by BM25. In a large scope only the rarer terms find cards, and the common ones then add to their scores.
create or replace function memdb._text_channel(
    visibility memdb._visibility, parts memdb._query_part[], depth integer, exact_scan boolean, favoured tstzrange
) returns memdb._candidate[]
language plpgsql stable as $$
declare
    _rarer memdb._query_part[];
    _common memdb._query_part[];
    _found memdb._candidate[];
begin
    if memdb._is_large(visibility.facts) and not exact_scan then
        select array_agg(part) filter (where is_rare), array_agg(part) filter (where not is_rare) into _rarer, _common
        from (
            select c as part, sum(c.cards) over rarest_first <= greatest(3000, c.cards + 3 * depth) as is_rare
            from unnest(parts) c
            where c.channel = 'text'
            window rarest_first as (order by c.cards, c.pattern collate "C" rows unbounded preceding)
        ) terms;
    end if;
    if _common is not null then
        -- Many, since cards that share one rare term all but tie until the common ones are counted.
        _found := memdb._bm25(visibility, _rarer, greatest(1000, 2 * depth), favoured);
    end if;
    if coalesce(cardinality(_found), 0) < depth then
        return memdb._bm25(visibility, parts, depth, favoured);
    end if;

    return array(
        select row('text', card_id, score, rank() over (order by score desc), match)::memdb._candidate
        from (
            select card_id, memdb._rounded(sum(score)) as score, memdb._rounded(sum(match)) as match
            from (
                select f.card_id, f.score, f.match from unnest(_found) f
                union all
                select m.card_id, m.match * memdb._timeliness(m.valid_from, favoured), m.match
                from memdb._bm25_of_cards(visibility, _common, array(select f.card_id from unnest(_found) f order by 1)) m
            ) parts
            group by card_id
            order by score desc, card_id desc limit depth
        ) best
    );
end
$$;
