-- Brings a fact's spans up to date after an event that takes effect at a moment, and returns the older cards
-- whose spans it changed. It looks only as far as the next version that was never retracted: past that, nothing changes.
create or replace function memdb._update_spans(scope text, fact uuid, moment timestamptz, event_id bigint) returns bigint[]
language plpgsql as $$
declare
    _open constant bigint := 9223372036854775807;
    _horizon timestamptz;
    _span memdb.spans;
    _reached timestamptz := moment;
    _losers bigint[];
    _winners bigint[];
begin
    select coalesce(min(c.valid_from), 'infinity') into _horizon
    from (
        select c.valid_from from memdb.cards c
        where c.scope = _update_spans.scope and c.fact = _update_spans.fact and c.valid_from > moment
          and not exists (
              select from memdb.tombstones t where t.scope = _update_spans.scope and t.fact = _update_spans.fact and t.card_id = c.id
          )
        order by c.valid_from limit 1
    ) c;

    -- One by one, since a fact's open spans do not overlap: the first that reaches the horizon is the last.
    loop
        select s.* into _span from memdb.spans s
        where s.scope = _update_spans.scope and s.fact = _update_spans.fact and s.known_until = _open and s.until > _reached
        order by s.until, s.since desc limit 1;
        exit when not found or _span.since >= _horizon;
        update memdb.spans s set known_until = event_id
        where s.scope = _update_spans.scope and s.card_id = _span.card_id and s.known_from = _span.known_from and s.since = _span.since;
        if _span.since < moment then
            insert into memdb.spans (scope, card_id, since, until, known_from, fact, valid_from, thread)
            values (scope, _span.card_id, _span.since, moment, event_id, fact, _span.valid_from, _span.thread);
        end if;
        _losers := _losers || _span.card_id;
        _reached := _span.until;
        exit when _reached >= _horizon;
    end loop;

    -- The winner can change only where a card begins or a tombstone falls.
    with turns as (
        select moment as since
        union
        select c.valid_from from memdb.cards c
        where c.scope = _update_spans.scope and c.fact = _update_spans.fact and c.valid_from > moment and c.valid_from < _horizon
        union
        select t.at from memdb.tombstones t
        where t.scope = _update_spans.scope and t.fact = _update_spans.fact and t.at > moment and t.at < _horizon
    ), opened as (
        insert into memdb.spans (scope, card_id, since, until, known_from, fact, valid_from, thread)
        select _update_spans.scope, w.id, turn.since, least(turn.until, w.valid_until), event_id, w.fact, w.valid_from, w.thread
        from (select t.since, lead(t.since, 1, _horizon) over (order by t.since) as until from turns t) turn,
        lateral (
            select c.* from memdb.cards c
            where c.scope = _update_spans.scope and c.fact = _update_spans.fact and c.valid_from <= turn.since
              and not exists (
                  select from memdb.tombstones t
                  where t.scope = _update_spans.scope and t.fact = _update_spans.fact and t.card_id = c.id and t.at <= turn.since
              )
            order by c.valid_from desc, c.id desc limit 1
        ) w
        where w.erased_by is null and turn.since < least(turn.until, w.valid_until)
          and not exists (
              select from memdb.tombstones t
              where t.scope = _update_spans.scope and t.fact = _update_spans.fact and t.card_id is null
                and t.at between w.valid_from and turn.since and (w.valid_from, w.id) < (t.at, t.id)
          )
        returning card_id
    )
    select array_agg(o.card_id) into _winners from opened o;

    return _losers || array_remove(_winners, event_id);
end
$$;
