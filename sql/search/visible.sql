-- The one test of visibility for every channel. It inlines, so callers probe it by card or by thread.
create or replace function memdb._visible(lens memdb._lens)
returns table (card_id bigint, valid_from timestamptz, thread text)
language sql stable as $$
    select s.card_id, s.valid_from, s.thread
    from memdb.spans s
    where s.scope = lens.scope
      -- In a CASE, so that the planner neither guesses at it nor picks an index for it.
      and case
          when lens.max_event_id not between s.known_from and s.known_until - 1 then false
          when s.valid_from < lens.since or s.valid_from >= lens.before then false
          when lens.earlier is not null then memdb._stands_in(lens, s.fact, s.card_id, s.since, s.until)
          else s.since <= lens.as_of and lens.as_of < s.until
      end
      and (lens.kinds is null and lens.tags is null and lens.metadata is null or memdb._passes_filters(lens, s.card_id))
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
create or replace function memdb._stands_in(
    lens memdb._lens, fact uuid, card_id bigint, since timestamptz, until timestamptz
) returns boolean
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
              where t.scope = s.scope and t.fact = s.fact and t.card_id = s.card_id
                and t.id <= lens.max_event_id and t.at <= lens.as_of
          )
    );
end
$$;
