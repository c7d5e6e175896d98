-- Query expansion without an LLM: the query's vector, moved toward the centre of its three best hits.
create or replace function memdb._expanded(
    lens memdb._lens, unit halfvec, clues memdb._clue[], candidates memdb._candidate[], share double precision
) returns halfvec
language plpgsql stable as $$
declare
    _centre constant real[] := (
        select l2_normalize(avg(x.embedding))::real[]
        from memdb._fuse(lens, clues, memdb._lend(lens, candidates), 3) best
        join memdb.vectors x on x.scope = lens.scope and x.card_id = best.card_id and x.known_from <= lens.max_event_id
    );
begin
    return l2_normalize(array(
        select (1 - share) * asked + share * coalesce(centre, asked) from unnest(unit::real[], _centre) v (asked, centre)
    )::vector)::halfvec;
end
$$;
