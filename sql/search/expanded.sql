-- Query expansion without an LLM: the query's vector, moved toward the centre of its best hits.
create or replace function memdb._expanded(visibility memdb._visibility, unit halfvec, card_ids bigint[], share double precision)
returns halfvec
language plpgsql stable as $$
declare
    _centre constant real[] := (
        select l2_normalize(avg(v.embedding))::real[] from memdb.vectors v
        where v.scope = visibility.scope and v.card_id = any (card_ids) and v.known_from <= visibility.max_event_id
    );
begin
    return l2_normalize(array(
        select (1 - share) * asked + share * coalesce(centre, asked) from unnest(unit::real[], _centre) v (asked, centre)
    )::vector)::halfvec;
end
$$;

-- Evidence is for the query as it was asked, whichever vector found the cards.
create or replace function memdb._with_similarity_to(visibility memdb._visibility, unit halfvec, shortlist memdb._ranked[])
returns memdb._ranked[]
language plpgsql stable as $$
begin
    for _n in 1 .. cardinality(shortlist) loop
        shortlist[_n].similarity := (
            select -(v.embedding <#> unit) from memdb.vectors v
            where v.scope = visibility.scope and v.card_id = shortlist[_n].card_id and v.known_from <= visibility.max_event_id
        );
        shortlist[_n].evidence := coalesce(shortlist[_n].similarity, 0);
    end loop;
    return shortlist;
end
$$;
