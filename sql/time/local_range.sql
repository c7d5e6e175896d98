-- The local times that a phrase from _time_phrases stands for, or null for a date that does not exist.
create or replace function memdb._local_range(phrase text, now timestamp, tense text) returns tsrange
language plpgsql immutable as $$
declare
    _days daterange;
begin
    case memdb._phrase_kind(phrase)
    when 'day part' then return memdb._day_part_range(phrase, now, tense);
    when 'stretch' then return memdb._stretch_range(phrase, now);
    when 'unit' then return memdb._unit_range(phrase, now);
    when 'weekday' then _days := memdb._weekday_range(phrase, now::date, tense);
    when 'season' then _days := memdb._season_range(phrase, now::date, tense);
    else _days := memdb._calendar_range(phrase, now::date, tense);
    end case;
    return case when _days is not null then tsrange(lower(_days), upper(_days)) end;
end
$$;

-- A 'unit' is a whole one of the calendar ("last week"), and a 'stretch' is counted from now ("the past week").
create or replace function memdb._phrase_kind(phrase text) returns text
language plpgsql immutable as $$
begin
    return case
        when memdb._month_in(phrase) is not null then 'date'
        when memdb._season_in(phrase) is not null then 'season'
        when memdb._weekday_in(phrase) is not null then 'weekday'
        when memdb._day_part_in(phrase) is not null then 'day part'
        when phrase like any ('{%ago,%назад}') then 'unit'
        when memdb._shift_in(split_part(phrase, ' ', 1)) is null and memdb._quarter_in(phrase) is not null then 'quarter'
        when memdb._shift_in(phrase) is null then 'date'
        when phrase like any ('{%past %,%coming %,последн%,ближайш%,%hour%,% час%}') or memdb._count_in(phrase) is not null
            then 'stretch'
        else 'unit'
    end;
end
$$;
