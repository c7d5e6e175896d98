-- Whether a search can see a card. The functions in plain SQL inline, so most rows cost a few comparisons.
-- Pass a table's row as row(t.*): on Citus, t itself has the type of a shard.

create or replace function memdb._shows_span(lens memdb._lens, span memdb.spans) returns boolean
language sql stable as $$
    -- In a CASE, so that the planner neither guesses at it nor picks an index for it.
    select case
        when lens.max_event_id not between span.known_from and span.known_until - 1 then false
        when span.valid_from < lens.since or span.valid_from >= lens.before then false
        when span.since > lens.as_of or span.until <= coalesce(lens.earlier, lens.as_of) then false
        when lens.is_filtered and not memdb._passes_filters(lens, span.card_id) then false
        when lens.earlier is null or span.since <= lens.earlier and lens.as_of < span.until then true
        else memdb._stands_in(lens, span.fact, span.since, span.until)
    end
$$;

-- The same from a card's standing, which is enough unless the card has a tangled history.
create or replace function memdb._shows(
    lens memdb._lens, card_id bigint, has_key boolean, valid_from timestamptz, until timestamptz, ended_by bigint
) returns boolean
language sql stable as $$
    select case
        when valid_from > lens.as_of or card_id > lens.max_event_id then false
        when valid_from < lens.since or valid_from >= lens.before then false
        when until is null or has_key and valid_from > lens.earlier then memdb._is_visible(lens, card_id)
        when until > lens.as_of or ended_by > lens.max_event_id
            then not lens.is_filtered or memdb._passes_filters(lens, card_id)
        when until > lens.earlier then memdb._is_visible(lens, card_id)
        else false
    end
$$;

create or replace function memdb._shows_vector(lens memdb._lens, vector memdb.vectors) returns boolean
language sql stable as $$
    select vector.known_from <= lens.max_event_id
       and memdb._shows(lens, vector.card_id, vector.has_key, vector.valid_from, vector.until, vector.ended_by)
$$;

-- The values of is_live that a visible card may have.
create or replace function memdb._shelves(lens memdb._lens) returns boolean[]
language sql immutable as $$
    select case when lens.is_latest then '{t}' else '{f,t}' end::boolean[]
$$;

create or replace function memdb._is_visible(lens memdb._lens, card_id bigint) returns boolean
language plpgsql stable as $$
begin
    perform from memdb.spans s where s.scope = lens.scope and s.card_id = _is_visible.card_id and memdb._shows_span(lens, row(s.*));
    return found;
end
$$;

create or replace function memdb._passes_filters(lens memdb._lens, card_id bigint) returns boolean
language plpgsql stable as $$
begin
    return (
        select (lens.kinds is null or c.kind = any (lens.kinds))
           and (lens.tags is null or c.tags @> lens.tags)
           and (lens.metadata is null or c.metadata @> lens.metadata)
        from memdb.cards c
        where c.scope = lens.scope and c.id = card_id
    );
end
$$;

-- For a question about an earlier time: the version that held then, unless it has been taken back.
-- A fact with no such version shows today's, since much is written down after it happens.
create or replace function memdb._stands_in(lens memdb._lens, fact uuid, since timestamptz, until timestamptz)
returns boolean
language plpgsql stable as $$
declare
    _held_then constant boolean := since <= lens.earlier and lens.earlier < until;
    _holds_now constant boolean := since <= lens.as_of and lens.as_of < until;
begin
    if _held_then = _holds_now then
        return _holds_now;
    end if;
    return _held_then = exists (
        select from memdb.spans s
        where s.scope = lens.scope and s.fact = _stands_in.fact
          and s.known_from <= lens.max_event_id and s.known_until > lens.max_event_id
          and s.since <= lens.earlier and s.until > lens.earlier
          and not exists (
              select from memdb.tombstones t
              where t.scope = lens.scope and t.fact = _stands_in.fact and t.card_id = s.card_id
                and t.id <= lens.max_event_id and t.at <= lens.as_of
          )
    );
end
$$;
