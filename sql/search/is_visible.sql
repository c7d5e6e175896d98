-- Whether a search can see a card. The functions in plain SQL inline, so most rows cost a few comparisons.
-- Pass a table's row as row(t.*): on Citus, t itself has the type of a shard.

create or replace function memdb._span_is_visible(visibility memdb._visibility, span memdb.spans) returns boolean
language sql stable as $$
    -- In a CASE, so that the planner neither guesses at it nor picks an index for it.
    select case
        when visibility.max_event_id not between span.known_from and span.known_until - 1 then false
        when span.valid_from < visibility.since or span.valid_from >= visibility.before then false
        when span.since > visibility.as_of or span.until <= coalesce(visibility.earlier_since, visibility.as_of) then false
        when visibility.is_filtered and not memdb._passes_filters(visibility, span.card_id) then false
        when visibility.earlier is null or span.since <= visibility.earlier and visibility.as_of < span.until then true
        else memdb._is_version_for_earlier(visibility, span.fact, span.since, span.until)
    end
$$;

-- The same from a card's span summary, which is enough unless the card has a tangled history.
create or replace function memdb._summary_is_visible(
    visibility memdb._visibility, card_id bigint, has_key boolean, valid_from timestamptz, until timestamptz, ended_by bigint
) returns boolean
language sql stable as $$
    select case
        when valid_from > visibility.as_of or card_id > visibility.max_event_id then false
        when valid_from < visibility.since or valid_from >= visibility.before then false
        when until is null or has_key and valid_from > visibility.earlier then memdb._is_visible(visibility, card_id)
        when until > visibility.as_of or ended_by > visibility.max_event_id
            then not visibility.is_filtered or memdb._passes_filters(visibility, card_id)
        when until > visibility.earlier_since then memdb._is_visible(visibility, card_id)
        else false
    end
$$;

create or replace function memdb._vector_is_visible(visibility memdb._visibility, vector memdb.vectors) returns boolean
language sql stable as $$
    select vector.known_from <= visibility.max_event_id
       and memdb._summary_is_visible(visibility, vector.card_id, vector.has_key, vector.valid_from, vector.until, vector.ended_by)
$$;

-- The values of is_live that a visible card may have.
create or replace function memdb._live_flags(visibility memdb._visibility) returns boolean[]
language sql immutable as $$
    select case when visibility.is_latest then array[true] else array[false, true] end
$$;

create or replace function memdb._is_visible(visibility memdb._visibility, card_id bigint) returns boolean
language plpgsql stable as $$
begin
    perform from memdb.spans s where s.scope = visibility.scope and s.card_id = _is_visible.card_id and memdb._span_is_visible(visibility, row(s.*));
    return found;
end
$$;

create or replace function memdb._meets_filters(visibility memdb._visibility, kind text, tags text[], metadata jsonb)
returns boolean
language sql immutable as $$
    select (visibility.kinds is null or kind = any (visibility.kinds))
       and (visibility.tags is null or tags @> visibility.tags)
       and (visibility.metadata is null or metadata @> visibility.metadata)
$$;

create or replace function memdb._passes_filters(visibility memdb._visibility, card_id bigint) returns boolean
language plpgsql stable as $$
begin
    return (
        select memdb._meets_filters(visibility, c.kind, c.tags, c.metadata)
        from memdb.cards c
        where c.scope = visibility.scope and c.id = card_id
    );
end
$$;

-- For a question about an earlier time: the last version that held in that period and has not been taken back.
-- A fact with no such version shows today's, since much is written down after it happens.
create or replace function memdb._is_version_for_earlier(visibility memdb._visibility, fact uuid, since timestamptz, until timestamptz)
returns boolean
language plpgsql stable as $$
declare
    _holds_now constant boolean := since <= visibility.as_of and visibility.as_of < until;
begin
    if since > visibility.earlier and not _holds_now then
        return false;
    end if;
    -- Under one pin, the spans of a fact do not overlap, so a start names one.
    return coalesce(since = (
        select s.since from memdb.spans s
        where s.scope = visibility.scope and s.fact = _is_version_for_earlier.fact
          and s.known_from <= visibility.max_event_id and s.known_until > visibility.max_event_id
          and s.since <= visibility.earlier and s.until > visibility.earlier_since
          and not exists (
              select from memdb.tombstones t
              where t.scope = visibility.scope and t.fact = _is_version_for_earlier.fact and t.card_id = s.card_id
                and t.id <= visibility.max_event_id and t.at <= visibility.as_of
          )
        order by s.since desc limit 1
    ), _holds_now);
end
$$;
