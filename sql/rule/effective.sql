-- The rule. Every faster path (memdb.spans) must agree with it. No SET clause, so that it inlines.
create or replace function memdb.effective(
    scope text, as_of timestamptz default null, max_event_id bigint default null
) returns setof memdb.card
language sql stable as $$
    select id, winner.scope, key, text, value, valid_from, valid_until, winner.recorded_at,
           kind, tags, metadata, importance, thread, sources
    from memdb._clock(effective.scope, effective.as_of, effective.max_event_id) clock,
    lateral (
        select c.*, row_number() over (partition by c.fact order by c.valid_from desc, c.id desc) as place
        from memdb.cards c
        where c.scope = effective.scope and c.id <= clock.max_event_id and c.valid_from <= clock.as_of
          and not exists (
              select from memdb.tombstones t
              where t.scope = effective.scope and t.fact = c.fact and t.id <= clock.max_event_id and t.at <= clock.as_of
                and (t.card_id = c.id or t.card_id is null and (c.valid_from, c.id) < (t.at, t.id))
          )
    ) winner
    where place = 1 and erased_by is null and (valid_until is null or valid_until > clock.as_of)
$$;

comment on function memdb.effective is
    'The cards that hold at as_of, as known at max_event_id: the newest unforgotten version of each fact.';
