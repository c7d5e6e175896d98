-- For each of these cards, the visible ones up to a number of places before (negative) and after it in its thread.
create or replace function memdb._neighbours(visibility memdb._visibility, card_ids bigint[], reach integer)
returns table (centre_id bigint, card_id bigint, distance integer)
language plpgsql stable rows 100 as $$
begin
    return query
    select c.id, unnest(side.card_ids), side.direction * generate_series(1, cardinality(side.card_ids))
    from unnest(card_ids) given (id),
    lateral (
        select c.id, c.thread collate "C" as thread, c.valid_from from memdb.cards c
        where c.scope = visibility.scope and c.id = given.id and c.thread is not null limit 1
    ) c,
    lateral (values
        (-1, array(
            select s.card_id from memdb.spans s
            where s.scope = visibility.scope and s.thread = c.thread and (s.valid_from, s.card_id) < (c.valid_from, c.id)
              and memdb._span_is_visible(visibility, row(s.*))
            order by s.valid_from desc, s.card_id desc limit reach
        )),
        (1, array(
            select s.card_id from memdb.spans s
            where s.scope = visibility.scope and s.thread = c.thread and (s.valid_from, s.card_id) > (c.valid_from, c.id)
              and memdb._span_is_visible(visibility, row(s.*))
            order by s.valid_from, s.card_id limit reach
        ))
    ) side (direction, card_ids);
end
$$;
