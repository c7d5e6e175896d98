-- Times that are named by the calendar. Without a year, each is the latest that has begun, or in a question about the
-- future the first that has not ended.

-- A day, a run of days, a month, a quarter, a year or a run of years. Null for a date that does not exist.
create or replace function memdb._calendar_range(phrase text, today date, tense text) returns daterange
language plpgsql immutable as $$
declare
    _numbers constant integer[] := memdb._numbers_in(phrase);
    _this_year constant integer := extract(year from today);
    _year constant integer := coalesce(memdb._year_in(phrase), _this_year + memdb._shift_in(phrase));
    _quarter constant integer := memdb._quarter_in(phrase);
    _month integer := coalesce(memdb._month_in(phrase), 3 * _quarter - 2);
    _days integer[] := array(select n from unnest(_numbers) n where n < 1900 and _quarter is null);
    _candidate integer;
    _first date;
    _range daterange;
begin
    if _month is null and cardinality(_numbers) = 3 then
        _month := _numbers[2];
        _days := array[case when _numbers[1] = _year then _numbers[3] else _numbers[1] end];
    elsif _month is null then
        return case when _year <= _numbers[cardinality(_numbers)] then
            daterange(make_date(_year, 1, 1), make_date(_numbers[cardinality(_numbers)] + 1, 1, 1))
        end;
    end if;
    if _month not between 1 and 12 or _days[1] < 1 or _days[1] > _days[2] then
        return null;
    end if;

    for _step in 0 .. 4 loop  -- far enough for 29 February
        _candidate := coalesce(_year, _this_year + case when tense = 'future' then _step else -_step end);
        _first := make_date(_candidate, _month, 1);
        _range := daterange(_first + coalesce(_days[1] - 1, 0), coalesce(
            _first + _days[cardinality(_days)], (_first + make_interval(months => case when _quarter is null then 1 else 3 end))::date));
        continue when _days <> '{}' and upper(_range) > _first + interval '1 month';
        if _year is not null or (case when tense = 'future' then upper(_range) > today else lower(_range) <= today end) then
            return _range;
        end if;
    end loop;
    return null;
end
$$;

-- The seasons are the northern ones, and a winter belongs to the year of its December.
create or replace function memdb._season_range(phrase text, today date, tense text) returns daterange
language plpgsql immutable as $$
declare
    _shift constant integer := memdb._shift_in(phrase);
    _this_year constant integer := extract(year from today);
    _year constant integer := coalesce(memdb._year_in(phrase), case when memdb._says(phrase, '{year,года}') then _this_year + _shift end);
    _start constant date := make_date(coalesce(_year, _this_year), 3 * memdb._season_in(phrase), 1);
    _latest constant date := _start - make_interval(years => (_start > today)::integer);
    _is_over constant boolean := _latest + interval '3 months' <= today;
    _chosen constant date := case
        when _year is not null then _start
        when _shift < 0 then _latest + make_interval(years => _shift + _is_over::integer)
        when _shift > 0 or tense = 'future' and _is_over then _latest + interval '1 year'
        when _shift = 0 and _is_over and tense is distinct from 'past' then _start
        else _latest
    end;
begin
    return daterange(_chosen, (_chosen + interval '3 months')::date);
end
$$;
