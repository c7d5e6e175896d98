-- Times that are counted from now.

-- "Yesterday", "next month", "two weeks ago".
create or replace function memdb._unit_range(phrase text, now timestamp) returns tsrange
language plpgsql immutable as $$
declare
    _unit constant text := coalesce(memdb._unit_in(phrase), 'day');
    _length constant interval := memdb._unit_length(_unit);
    _start constant timestamp := date_trunc(_unit, now) + coalesce(memdb._shift_in(phrase), -memdb._count_in(phrase), -1) * _length;
begin
    return tsrange(_start, _start + _length);
end
$$;

-- "The last three days", "the next two weeks": whole days, today among them, unless it counts hours.
create or replace function memdb._stretch_range(phrase text, now timestamp) returns tsrange
language plpgsql immutable as $$
declare
    _unit constant text := coalesce(memdb._unit_in(phrase), 'day');
    _count constant integer := coalesce(memdb._count_in(phrase), case when phrase like any ('{%s,%дни,%ие недели,%ы}') then 3 else 1 end);
    _far constant timestamp := now + sign(memdb._shift_in(phrase)) * _count * memdb._unit_length(_unit);
begin
    if _unit = 'hour' then
        return tsrange(least(now, _far), greatest(now, _far) + interval '1 microsecond');
    end if;
    return tsrange(least(now, _far)::date, greatest(now, _far)::date + 1);
end
$$;

create or replace function memdb._unit_length(unit text) returns interval
language sql stable as $$
    select case when unit = 'quarter' then '3 months' else '1 ' || unit end::interval
$$;

-- "This morning", "last night".
create or replace function memdb._day_part_range(phrase text, now timestamp, tense text) returns tsrange
language plpgsql immutable as $$
declare
    _part constant integer := memdb._day_part_in(phrase);
    _day date := now::date + memdb._shift_in(phrase);
begin
    -- In the small hours, tonight began yesterday. «Сегодня ночью» is the night just past, if the verb is.
    if _part = 4 and _day = now::date and (now::time < '05:00' or tense = 'past' and phrase <> 'tonight') then
        _day := _day - 1;
    end if;
    return tsrange(
        _day + (array[0, 12, 17, 17])[_part] * interval '1 hour', _day + (array[12, 18, 24, 30])[_part] * interval '1 hour');
end
$$;

-- "On Monday", "next Friday", "last weekend".
create or replace function memdb._weekday_range(phrase text, today date, tense text) returns daterange
language plpgsql immutable as $$
declare
    _shift constant integer := memdb._shift_in(phrase);
    _length constant integer := case when phrase like any ('{%weekend%,%выходн%}') then 2 else 1 end;
    _this_week constant date := today - extract(isodow from today)::integer + memdb._weekday_in(phrase);
    _is_over constant boolean := _this_week + _length <= today;
    _weeks constant integer := case
        when memdb._says(phrase, '{week,неделе}') then _shift
        when _shift < 0 then _shift + _is_over::integer
        when _shift > 0 then (_this_week <= today)::integer
        when tense in ('present', 'future') then _is_over::integer
        when _shift = 0 and tense is null then 0
        -- Of this very day, one would have said "today".
        when _shift is null and _length = 1 then _is_over::integer - 1
        else -(_this_week > today)::integer
    end;
begin
    return daterange(_this_week + 7 * _weeks, _this_week + 7 * _weeks + _length);
end
$$;
