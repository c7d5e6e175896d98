-- What a phrase from _time_phrases says. Each is null if the phrase does not say it.

-- -1 for "last", 0 for "this", 1 for "next".
create or replace function memdb._shift_in(phrase text) returns integer
language sql immutable as $$
    select case
        when phrase like any ('{%позапрошл%,%позавчера%,%day before%,%before last}') then -2
        when phrase like any ('{%last%,%past%,%previous%,%yesterday%,%прошл%,%прошедш%,%минувш%,%предыдущ%,%последн%,%вчера%}') then -1
        when phrase like any ('{%послезавтра%,%day after%}') then 2
        when phrase like any ('{%next%,%coming%,%tomorrow%,%следующ%,%ближайш%,%завтра%}') then 1
        when phrase like any ('{%this%,%today%,tonight,эт%,% эт%,%текущ%,%сегодня%}') then 0
    end
$$;

create or replace function memdb._count_in(phrase text) returns integer
language sql immutable as $$
    select coalesce((memdb._numbers_in(phrase))[1], case
        when phrase like any ('{%couple%,%пару%}') then 2
        when phrase like any ('{%few%,%several%,%несколько%}') then 3
        else memdb._word_number(phrase,
            '{one,two,three,four,five,six,seven,eight,nine,ten,од,дв,тр,четыре,пять,шесть,семь,восемь,девять,десять}', 10)
    end)
$$;

create or replace function memdb._unit_in(phrase text) returns text
language sql immutable as $$
    select (array['hour', 'week', 'month', 'quarter', 'year'])[memdb._word_number(replace(phrase, ' лет', ' год'),
        '{hour,week,month,quarter,year,час,недел,месяц,квартал,год}', 5)]
$$;

create or replace function memdb._year_in(phrase text) returns integer
language plpgsql immutable as $$
begin
    return (select n from unnest(memdb._numbers_in(phrase)) n where n >= 1900 limit 1);
end
$$;

create or replace function memdb._month_in(phrase text) returns integer
language sql immutable as $$
    select memdb._word_number(replace(replace(phrase, 'мая', 'май'), 'мае', 'май'),
        '{jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec,янв,фев,мар,апр,май,июн,июл,авг,сен,окт,ноя,дек}', 12)
$$;

-- 1 for spring.
create or replace function memdb._season_in(phrase text) returns integer
language sql immutable as $$
    select memdb._word_number(replace(phrase, 'fall', 'autumn'), '{spring,summer,autumn,winter,весной,летом,осенью,зимой}', 4)
$$;

create or replace function memdb._quarter_in(phrase text) returns integer
language sql immutable as $$
    select case when phrase like any ('{%q%,%квартал%}') and phrase not like all ('{%ago,%назад}') then
        memdb._word_number(phrase,
            '{q1,q2,q3,q4,1st,2nd,3rd,4th,first,second,third,fourth,"1 ","2 ","3 ","4 ","i ","ii ","iii ","iv ",перв,втор,трет,четверт}', 4)
    end
$$;

-- 1 for Monday. A weekend counts as its Saturday.
create or replace function memdb._weekday_in(phrase text) returns integer
language sql immutable as $$
    select case when phrase like any ('{%weekend%,%выходн%}') then 6 else memdb._word_number(phrase,
        '{monday,tuesday,wednesday,thursday,friday,saturday,sunday,понедельник,вторник,сред,четверг,пятниц,суббот,воскресень}', 7)
    end
$$;

-- 1 for morning, 4 for night.
create or replace function memdb._day_part_in(phrase text) returns integer
language sql immutable as $$
    select memdb._word_number(replace(phrase, 'tonight', 'night'), '{morning,afternoon,evening,night,утром,днем,вечером,ночью}', 4)
$$;
