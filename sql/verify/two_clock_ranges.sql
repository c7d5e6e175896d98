-- The geometry of the two clocks.

-- What is left of a range that is open to all later pins, once others are cut away.
create or replace function memdb._subtract_ranges(whole memdb._two_clock_range, covers memdb._two_clock_range[]) returns memdb._two_clock_range[]
language plpgsql immutable as $$
begin
    return array(
        with cover as materialized (
            -- Without those that lie inside an endless one.
            select * from (
                select greatest(c.known_from, whole.known_from) as known_from, c.known_until, tstzrange(c.since, c.until) as hides,
                       min(c.known_from) filter (where c.known_until = whole.known_until and c.until = 'infinity')
                           over (order by c.since, c.known_from rows between unbounded preceding and 1 preceding) as hidden_from
                from unnest(covers) c where c.since < c.until
            ) c
            where c.hidden_from is null or c.known_from < c.hidden_from
        ), slice as materialized (
            select pin, tstzmultirange(tstzrange(whole.since, whole.until)) - coalesce((
                select range_agg(c.hides) from cover c where c.known_from <= pin and pin < c.known_until
            ), '{}') as held
            from (select whole.known_from union select unnest(array[c.known_from, c.known_until]) from cover c) turn (pin)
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

-- The same for any two sets of ranges that cover the same points equally often, however they are cut up:
-- each corner counts +1 or -1, and those along a seam cancel out.
create or replace function memdb._corners(ranges memdb._two_clock_range[]) returns text
language plpgsql stable as $$
begin
    return array(
        select row(pin, moment, sum(sign))
        from unnest(ranges) b,
        lateral (
            values (b.known_from, b.since, 1), (b.known_from, b.until, -1), (b.known_until, b.since, -1), (b.known_until, b.until, 1)
        ) corner (pin, moment, sign)
        group by pin, moment having sum(sign) <> 0 order by pin, moment
    );
end
$$;
