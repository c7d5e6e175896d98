create or replace function memdb._substring_channel(
    parts memdb._query_part[], matches memdb._match[], depth integer, favoured tstzrange
) returns memdb._candidate[]
language plpgsql immutable as $$
begin
    return array(
        select row('substring', card_id, score, rank() over (order by score desc), null)::memdb._candidate
        from (
            select m.card_id,
                   memdb._rounded(sum(parts[m.part].weight * m.strength * memdb._timeliness(m.valid_from, favoured))) as score
            from unnest(matches) m
            group by m.card_id
            order by score desc, m.card_id desc limit depth
        ) scored
    );
end
$$;

-- A pair of characters of a script without spaces has postings, as a term does.
create or replace function memdb._is_posted(part memdb._query_part) returns boolean
language sql immutable as $$
    select part.channel = 'text' or length(part.pattern) = 2 and substring(part.pattern from memdb._unspaced_scripts()) is not distinct from part.pattern
$$;

create or replace function memdb._pair_matches(visibility memdb._visibility, part integer, pair text) returns memdb._match[]
language plpgsql stable set enable_sort = off as $$
begin
    return array(
        select row(part, p.card_id, p.valid_from, 1, 1)::memdb._match
        from (select * from memdb.postings b where memdb._block_matches(visibility, row(b.*), pair) order by b.is_live) b,
             memdb._visible_postings(visibility, row(b.*)) p
    );
end
$$;

-- How many of the newest cards that hold a needle are enough, or null for all. Equal matches rank newest first, so a large
-- scope need not read every card with "the". Identifiers and scripts without spaces count as evidence in any card.
create or replace function memdb._enough_matches(
    visibility memdb._visibility, asked memdb._search_options, part memdb._query_part, depth integer
) returns integer
language sql immutable as $$
    select case
        when memdb._is_large(visibility.facts) and not asked.exact_scan and 'text' = any (asked.channels)
             and part.role <> 'name' and part.pattern !~ memdb._unspaced_scripts()
        then greatest(200, depth)
    end
$$;

-- Visible cards that contain a needle. Both sides are normalized, so LIKE is ILIKE.
-- Planned for each needle: the trigram index suits a large scope and a long needle, a scan the others.
create or replace function memdb._needle_matches(visibility memdb._visibility, part integer, needle text, enough integer)
returns memdb._match[]
language plpgsql stable set plan_cache_mode = force_custom_plan set enable_bitmapscan = on as $$
declare
    _scope constant text := visibility.scope;
    _is_unspaced constant boolean := needle ~ memdb._unspaced_scripts();
    _like constant text := '%' || replace(replace(replace(needle, '\', '\\'), '%', '\%'), '_', '\_') || '%';
    -- Cards after this one are read first. If enough of them match, the others are never read.
    _older constant bigint := visibility.max_event_id - coalesce(10 * enough, 0);
begin
    return array(
        select row(
            part, m.card_id, m.valid_from, case when whole then 1 else 0.4::float end,
            -- A long needle is no accident inside a longer word: think of a short hash in a full one.
            (whole or length(needle) >= 7)::integer
        )::memdb._match
        from (
            select t.card_id, t.valid_from, whole, bool_or(whole) over () as some_whole
            from (
                select t.card_id, t.normalized, s.valid_from
                from (
                    (select t.card_id, t.normalized from memdb.texts t
                     where t.scope = _scope and t.card_id > _older and t.card_id <= visibility.max_event_id and t.normalized like _like
                     order by t.card_id desc)
                    union all
                    (select * from (
                        select t.card_id, t.normalized from memdb.texts t where t.scope = _scope and t.is_scanned and t.normalized like _like
                        union all
                        select t.card_id, t.normalized from memdb.texts t where t.scope = _scope and not t.is_scanned and t.normalized like _like
                        offset 0
                     ) t where t.card_id <= _older order by t.card_id desc)
                ) t,
                lateral (
                    select s.valid_from from memdb.spans s
                    where s.scope = _scope and s.card_id = t.card_id and memdb._span_is_visible(visibility, row(s.*)) limit 1
                ) s
                limit enough
            ) t,
            lateral (
                select _is_unspaced or strpos(t.normalized, ' ' || needle || ' ') > 0 or memdb._stands_whole(needle, t.normalized) offset 0
            ) w (whole)
        ) m
        -- Where #517 is there, #5170 is only another number.
        where whole or not (some_whole and needle ~ '\d$')
    );
end
$$;

-- Whether a needle occurs other than inside a longer word or number, as #517 does in #5170.
create or replace function memdb._stands_whole(needle text, normalized text) returns boolean
language sql immutable as $$
    select exists (
        select from (
            select lag(right(piece, 1)) over (order by n), left(piece, 1)
            from string_to_table(normalized, needle) with ordinality p (piece, n)
        ) around (before, after)
        where before || left(needle, 1) !~ '^[[:alnum:]]{2}$' and right(needle, 1) || after !~ '^[[:alnum:]]{2}$'
    )
$$;
