-- The visible cards up to a number of places before (negative) and after a card in its thread.
create or replace function memdb._neighbours(
    lens memdb._lens, thread text, valid_from timestamptz, card_id bigint, reach integer
) returns table (card_id bigint, distance integer)
language sql stable as $$
    (
        select v.card_id, -row_number() over (order by v.valid_from desc, v.card_id desc rows current row)::integer
        from memdb._visible(lens) v
        where v.thread = _neighbours.thread collate "C"
          and (v.valid_from, v.card_id) < (_neighbours.valid_from, _neighbours.card_id)
        order by v.valid_from desc, v.card_id desc limit reach
    )
    union all
    (
        select v.card_id, row_number() over (order by v.valid_from, v.card_id rows current row)::integer
        from memdb._visible(lens) v
        where v.thread = _neighbours.thread collate "C"
          and (v.valid_from, v.card_id) > (_neighbours.valid_from, _neighbours.card_id)
        order by v.valid_from, v.card_id limit reach
    )
$$;
