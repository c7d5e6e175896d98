-- A two-clock range is a rectangle: the pins from known_from to known_until, by the times from since to until.

-- What is left of a range that is open to all later pins, once the removed ones are cut out of it.
create or replace function memdb._subtract_ranges(whole memdb._two_clock_range, removed memdb._two_clock_range[])
returns memdb._two_clock_range[]
language plpgsql immutable as $$
begin
    return array(
        with cut as materialized (
            -- Without those that lie inside one that is open on both clocks.
            select * from (
                select greatest(c.known_from, whole.known_from) as known_from, c.known_until, tstzrange(c.since, c.until) as hides,
                       min(c.known_from) filter (where c.known_until = whole.known_until and c.until = 'infinity')
                           over (order by c.since, c.known_from rows between unbounded preceding and 1 preceding) as hidden_from
                from unnest(removed) c where c.since < c.until
            ) c
            where c.hidden_from is null or c.known_from < c.hidden_from
        ), slice as materialized (
            select pin, tstzmultirange(tstzrange(whole.since, whole.until)) - coalesce((
                select range_agg(c.hides) from cut c where c.known_from <= pin and pin < c.known_until
            ), '{}') as held
            from (select whole.known_from union select unnest(array[c.known_from, c.known_until]) from cut c) boundary (pin)
            where pin >= whole.known_from and pin < whole.known_until
        ), change as (
            select s.pin, lead(s.pin, 1, whole.known_until) over (order by s.pin) as next_pin, s.held
            from (select *, lag(held) over (order by pin) as held_before from slice) s
            where s.held is distinct from s.held_before
        )
        select row(c.pin, c.next_pin, lower(stretch), upper(stretch))::memdb._two_clock_range from change c, unnest(c.held) stretch
    );
end
$$;

-- A text that is equal for any two sets of ranges that contain the same points equally often, however they are cut up.
-- Each corner counts +1 or -1, so those that adjacent ranges share cancel out.
create or replace function memdb._canonical_ranges(ranges memdb._two_clock_range[]) returns text
language plpgsql stable as $$
begin
    return array(
        select row(pin, moment, sum(sign))
        from unnest(ranges) r,
        lateral (
            values (r.known_from, r.since, 1), (r.known_from, r.until, -1), (r.known_until, r.since, -1), (r.known_until, r.until, 1)
        ) corner (pin, moment, sign)
        group by pin, moment having sum(sign) <> 0 order by pin, moment
    );
end
$$;
