-- The days that a phrase from _time_phrases stands for, or null for a date that does not exist.
-- Without a year, it is the latest one that has begun.
create or replace function memdb._calendar_range(phrase text, today date) returns daterange
language plpgsql immutable as $$
declare
    _numbers constant integer[] := array(select m[1]::integer from regexp_matches(phrase, '\d+', 'g') m);
    _year integer := (select n from unnest(_numbers) n where n >= 1900);
    -- LIKE where it will do: a connection keeps 32 compiled regular expressions, and a search needs nearly all.
    _shift constant integer := case
        when phrase like any ('{%позапрошл%,%позавчера%,%day before%}') then -2
        when phrase like any ('{%last%,%прошл%,%вчера%,%yesterday%}') then -1
        when phrase like any ('{%next%,%следующ%,%завтра%,%tomorrow%}') then 1
        when phrase like any ('{%this%,эт%,% эт%,%сегодня%,%today%}') then 0
        when phrase like any ('{%ago,%назад}') then -coalesce(_numbers[1], memdb._word_number(phrase,
            '{one,two,three,four,five,six,seven,eight,nine,ten,оди,дв,три,четыре,пять,шесть,семь,восемь,девять,десять}',
            10), 1)
    end;
    _season constant integer := memdb._word_number(replace(phrase, 'fall', 'autumn'),
        '{spring,summer,autumn,winter,весной,летом,осенью,зимой}', 4);
    _month integer := memdb._word_number(replace(replace(phrase, 'мая', 'май'), 'мае', 'май'),
        '{jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec,янв,фев,мар,апр,май,июн,июл,авг,сен,окт,ноя,дек}', 12);
    _day integer := (select min(n) from unnest(_numbers) n where n < 1900);
    _unit text;
    _length interval;
    _start date;
begin
    if _season is not null then
        _length := '3 months';
        _start := make_date(coalesce(_year, extract(year from today)::integer), 3 * _season, 1);
        if _shift < 0 then
            while _start + _length > today loop
                _start := _start - interval '1 year';
            end loop;
            _start := _start + (_shift + 1) * interval '1 year';
        elsif _shift > 0 and _start <= today then
            _start := _start + interval '1 year';
        elsif _shift = 0 and _start - interval '9 months' > today then  -- a winter that began last December
            _start := _start - interval '1 year';
        end if;
    elsif _shift is not null and _month is null then
        _unit := coalesce((array['week', 'month', 'year'])[memdb._word_number(replace(phrase, 'лет', 'год'),
            '{week,month,year,недел,месяц,год}', 3)], 'day');
        _length := '1 ' || _unit;
        _start := date_trunc(_unit, today::timestamp) + _shift * _length;
    else
        _year := coalesce(_year, extract(year from today)::integer + _shift);
        if cardinality(_numbers) = 3 then
            _month := _numbers[2];
            _day := case when _numbers[1] = _year then _numbers[3] else _numbers[1] end;
        end if;
        if _month not between 1 and 12 then
            return null;
        end if;
        _length := case when _day is not null then '1 day' when _month is not null then '1 month' else '1 year' end;
        _start := make_date(
            coalesce(_year, extract(year from today)::integer
                - ((_month, coalesce(_day, 1)) > (extract(month from today), extract(day from today)))::integer),
            coalesce(_month, 1), 1) + coalesce(_day - 1, 0);
        if extract(day from _start) <> _day then
            return null;
        end if;
    end if;
    return daterange(_start, (_start + _length)::date);
end
$$;

-- Which of a cycle's words starts a word of the phrase. The list goes through the cycle once for each language.
create or replace function memdb._word_number(phrase text, words text[], cycle integer) returns integer
language sql immutable as $$
    select (n::integer - 1) % cycle + 1
    from unnest(words) with ordinality w (word, n)
    where strpos(' ' || phrase, ' ' || word) > 0
    limit 1
$$;
