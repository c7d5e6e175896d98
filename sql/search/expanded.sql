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
