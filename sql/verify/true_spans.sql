-- Where each card is effective, from the journal alone. memdb._update_spans follows events and asks who wins;
-- this takes one card at a time and cuts away what hides it, so that the two do not share a mistake.
create or replace function memdb._true_spans(scope text)
returns table (card_id bigint, fact uuid, has_key boolean, valid_from timestamptz, thread text, ranges memdb._two_clock_range[])
language plpgsql stable as $$
begin
    return query
    -- A version that was never retracted, and was written before all that follow it, hides an earlier card wherever
    -- those do. So a card is compared only with the later versions up to the first such one.
    with versions as (
        select c.id, c.fact, c.key is not null as has_key, c.valid_from, c.valid_until, c.thread, c.erased_by,
               row_number() over latest_first as place,
               c.id = min(c.id) over latest_first and (
                   select true from memdb.tombstones t
                   where t.scope = _true_spans.scope and t.fact = c.fact and t.card_id = c.id limit 1
               ) is null as hides_for_good
        from memdb.cards c where c.scope = _true_spans.scope
        window latest_first as (partition by c.fact order by c.valid_from desc, c.id desc)
    ), counted as (
        select v.*, v.place - coalesce(max(v.place) filter (where v.hides_for_good) over later, 1) as later_versions
        from versions v
        window later as (partition by v.fact order by v.place rows between unbounded preceding and 1 preceding)
    )
    select c.id, c.fact, c.has_key, c.valid_from, c.thread, memdb._subtract_ranges(
        row(c.id, 9223372036854775807, c.valid_from, coalesce(c.valid_until, 'infinity')),
        memdb._hiding_ranges(scope, c.fact, c.id, c.valid_from, c.later_versions))
    from counted c where c.erased_by is null;
end
$$;

-- All that hides a card: the tombstones that apply to it, and its next later_versions, each until it is retracted.
create or replace function memdb._hiding_ranges(scope text, fact uuid, card_id bigint, valid_from timestamptz, later_versions bigint)
returns memdb._two_clock_range[]
language plpgsql stable as $$
declare
    _open constant bigint := 9223372036854775807;
begin
    -- One that was known before this card, and was never retracted, hides it wherever those after it do.
    if later_versions > 1 then
        later_versions := coalesce((
            select later.place from (
                select c.id, row_number() over (order by c.valid_from, c.id) as place from memdb.cards c
                where c.scope = _hiding_ranges.scope and c.fact = _hiding_ranges.fact
                  and (c.valid_from, c.id) > (_hiding_ranges.valid_from, _hiding_ranges.card_id)
                order by c.valid_from, c.id limit later_versions
            ) later
            where later.id < card_id and not memdb._is_retracted(scope, fact, later.id, 'infinity') limit 1
        ), later_versions);
    end if;
    return array(
        select row(t.id, _open, t.at, 'infinity')::memdb._two_clock_range from memdb.tombstones t
        where t.scope = _hiding_ranges.scope and t.fact = _hiding_ranges.fact
          and (t.card_id = _hiding_ranges.card_id or t.card_id is null and (valid_from, _hiding_ranges.card_id) < (t.at, t.id))
        union all
        select row(event.id, lead(event.id, 1, _open) over known, later.valid_from, min(event.at) over known)::memdb._two_clock_range
        from (
            select c.id, c.valid_from from memdb.cards c
            where c.scope = _hiding_ranges.scope and c.fact = _hiding_ranges.fact
              and (c.valid_from, c.id) > (_hiding_ranges.valid_from, _hiding_ranges.card_id)
            order by c.valid_from, c.id limit later_versions
        ) later,
        lateral (
            select later.id, timestamptz 'infinity'
            union all
            select t.id, t.at from memdb.tombstones t
            where t.scope = _hiding_ranges.scope and t.fact = _hiding_ranges.fact and t.card_id = later.id
        ) event (id, at)
        window known as (partition by later.id order by event.id)
    );
end
$$;
