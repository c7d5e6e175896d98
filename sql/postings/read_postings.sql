-- A block's cards, as rows. These functions inline. Pass a table's row as row(p.*), for the sake of Citus.

create or replace function memdb._postings_in(block memdb.postings) returns table (
    card_id bigint, occurrences smallint, card_length smallint,
    has_key boolean, is_live boolean, valid_from timestamptz, until timestamptz, ended_by bigint
)
language sql immutable as $$
    select unnest(block.card_ids), unnest(block.occurrences), unnest(block.card_lengths),
           unnest(block.have_keys), unnest(block.are_live), unnest(block.valid_froms), unnest(block.untils), unnest(block.ended_bys)
$$;

-- Whether a block is the term's, and may have a visible card. It is quicker to compare with a whole array than with its items.
-- Order by is_live, with sorts disabled, to get the index that skips the blocks of old versions.
create or replace function memdb._block_matches(visibility memdb._visibility, block memdb.postings, term text) returns boolean
language sql stable as $$
    select block.scope = visibility.scope and block.term = term and block.is_live >= visibility.is_latest and case
        when visibility.is_latest then true
        else visibility.max_event_id >= any (block.card_ids) and visibility.as_of >= any (block.valid_froms) and (
            coalesce(visibility.earlier_since, visibility.as_of) < any (block.untils) or visibility.max_event_id < any (block.ended_bys)
        ) is not false
    end
$$;

-- A block's visible cards.
create or replace function memdb._visible_postings(visibility memdb._visibility, block memdb.postings)
returns table (card_id bigint, occurrences smallint, card_length smallint, valid_from timestamptz)
language sql stable as $$
    select block.card_ids[place], block.occurrences[place], block.card_lengths[place], block.valid_froms[place]
    from (
        select unnest(places) as place, are_all_visible from (
            select case when visibility.is_latest then array_positions(block.are_live, true)
                       else array_positions(block.are_live, true) || array_positions(block.are_live, false) end as places,
                   not visibility.is_filtered and coalesce(visibility.earlier, visibility.since, visibility.before) is null
                   and visibility.as_of >= all (block.valid_froms) and case
                       when visibility.is_latest then array_positions(block.are_live, true) = array_positions(block.untils, 'infinity')
                       else visibility.max_event_id >= all (block.card_ids) and visibility.as_of < all (block.untils)
                   end as are_all_visible
            offset 0
        ) whole
    ) item
    where are_all_visible or memdb._summary_is_visible(
        visibility, block.card_ids[place], block.have_keys[place], block.valid_froms[place], block.untils[place], block.ended_bys[place])
$$;

-- Whether a block has a card up to the pin, visible or not.
create or replace function memdb._block_is_known(visibility memdb._visibility, block memdb.postings) returns boolean
language sql stable as $$
    select block.scope = visibility.scope and block.first_id <= visibility.max_event_id and visibility.max_event_id >= any (block.card_ids)
$$;
