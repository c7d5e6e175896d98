-- Visible cards that contain a needle. Both sides are folded, so LIKE is ILIKE.
-- Planned for each needle: the trigram index suits a large scope, the primary key a small one.
create or replace function memdb._needle_matches(lens memdb._lens, clue integer, needle text) returns setof memdb._match
language plpgsql stable set plan_cache_mode = force_custom_plan as $$
declare
    _scope constant text := lens.scope;
    _like constant text := '%' || replace(replace(replace(needle, '\', '\\'), '%', '\%'), '_', '\_') || '%';
begin
    return query
    select clue, m.card_id, m.valid_from,
           case when whole then 1 else 0.4 end::double precision,
           -- A long needle is no accident inside a longer word: think of a short hash in a full one.
           (whole or length(needle) >= 7)::integer::double precision
    from (
        select f.card_id, v.valid_from, whole, bool_or(whole) over () as some_whole
        from memdb.folded_texts f,
        lateral (select v.valid_from from memdb._visible(lens) v where v.card_id = f.card_id limit 1) v,
        memdb._stands_whole(needle, f.folded) whole
        where f.scope = _scope and f.folded like _like
    ) m
    -- Where #517 is there, #5170 is only another number.
    where whole or not (some_whole and needle ~ '\d$');
end
$$;

-- Whether a needle occurs other than inside a longer word or number, as #517 does in #5170.
create or replace function memdb._stands_whole(needle text, folded text) returns boolean
language sql immutable as $$
    select needle ~ memdb._unspaced() or exists (
        select from (
            select lag(right(piece, 1)) over (order by n), left(piece, 1)
            from string_to_table(folded, needle) with ordinality p (piece, n)
        ) around (before, after)
        where before || left(needle, 1) !~ '^[[:alnum:]]{2}$' and right(needle, 1) || after !~ '^[[:alnum:]]{2}$'
    )
$$;
