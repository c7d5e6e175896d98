-- Words in normalized text that might name a time, with the text before and after them.
create or replace function memdb._time_phrases(normalized text) returns table (phrase text, lead text, tail text)
language plpgsql immutable rows 1 as $$
declare
    _spaced constant text := memdb._spaced(normalized);
    _read integer := 0;
    _start integer;
begin
    for phrase in select m[1] from regexp_matches(normalized, memdb._time_pattern(), 'g') m loop
        -- As a whole word if it can be: "Mayer" may come before "May".
        _start := _read + coalesce(
            nullif(strpos(substr(_spaced, _read + 1), memdb._spaced(phrase)), 0), strpos(substr(normalized, _read + 1), phrase));
        _read := _start + length(phrase) - 1;
        lead := left(normalized, _start - 1);
        tail := substr(normalized, _read + 1);
        return next;
    end loop;
end
$$;

-- The words in capitals are spelled out below the pattern, each before those that it uses.
create or replace function memdb._time_pattern() returns text
language plpgsql immutable as $$
declare
    _pattern text := $pattern$(?x) \m (
          YEAR-\d\d-\d\d | \d\d?\.\d\d\.YEAR | YEAR (?:UP_TO YEAR | \sq[1-4])?
        | (?: (?:WEEKDAY,?\s(?:the\s)?)? (?:DAYS\s(?:of\s)?MONTH | MONTH\sDAYS) | MONTH | SEASON | QUARTER ) OF_YEAR?
        | (?:day\sbefore\s)?yesterday | (?:day\safter\s)?tomorrow | today | tonight
        | (?:поза)?вчера | (?:после)?завтра | сегодня (?:\sPART)?
        | WHICH\s (?: (?:COUNT\s)?UNIT | SEASON | PART | WEEKDAY | (?:week|неделе)\s(?:on|во?)\sWEEKDAY )
        | WEEKDAY (?:\s(?:of\s|на\s)?WHICH\s(?:week|неделе))? | (?:week|weekend|month|year)\sbefore\slast
        | (?:COUNT|an?)\sUNIT\s(?:ago|назад) | (?:день|неделю|месяц|год)\sназад
    ) \M $pattern$;
    _part text[];
begin
    foreach _part slice 1 in array array[
        ['OF_YEAR', '(?:,?\s?(?:(?:of|in)\s)?YEAR | ,?\s(?:of\s)?(?:(?:last|this|next)\syear|(?:(?:поза)?прошлого|этого|следующего)\sгода))'],
        ['YEAR', '(?:19|20)\d\d'],
        ['WEEKDAY', '(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day | weekend | выходны[ех]
                     | (?:понедельник|вторник|четверг)[ау]? | (?:сред|пятниц|суббот)[уые] | воскресень[еяю])'],
        ['DAYS', 'DAY(?:UP_TO DAY)?'],
        ['DAY', '[0-3]?\d(?:st|nd|rd|th|-?го|-?е)?'],
        ['UP_TO', '(?:\s?[-–—]\s? | \s(?:to|through|thru|till|until|and|по|до|и)\s(?:the\s)?)'],
        ['MONTH', '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
                   |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?
                   |(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]|(?:март|август)[ае]?|ма[йяе])'],
        ['SEASON', '(?:spring|summer|autumn|fall|winter|весной|летом|осенью|зимой)'],
        ['QUARTER', '(?:q[1-4] | (?:first|second|third|fourth|1st|2nd|3rd|4th)\squarter
                     | (?:[1-4](?:-о?[мй])?|i|ii|iii|iv|(?:перв|втор|трет|четверт)[а-я]+)\sквартал[ае]?)'],
        ['PART', '(?:morning|afternoon|evening|night|утром|днем|вечером|ночью)'],
        ['WHICH', '(?:last|this|next|(?:this\s)?(?:past|coming)|previous|эт(?:ого|о[тмй]?|и[мх]?|у)
                   |(?:(?:поза)?прошл|прошедш|минувш|предыдущ|последн|текущ|следующ|ближайш)[а-я]+)'],
        ['COUNT', '(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|few|several|couple(?:\sof)?
                   |один|одну|дв[ае]|двое|три|трое|четыре|пять|шесть|семь|восемь|девять|десять|пару|несколько)'],
        ['UNIT', '(?:(?:hour|day|week|month|quarter|year)s?
                  |час(?:а|ов)?|день|дня|дней|дни|сутки|суток|недел[ьюеи]|месяц(?:а|е|ев|ы)?|квартал[ае]?|год[ауы]?|лет)']
    ] loop
        _pattern := replace(_pattern, _part[1], _part[2]);
    end loop;
    return _pattern;
end
$$;

-- Every phrase above has one of these in it. Most questions have none, and are spared the rest.
create or replace function memdb._may_name_time(query text) returns boolean
language sql immutable as $$
    select memdb._normalize(query) ~ $pattern$(?x) \d | day | morrow | вчера | сегодня | завтра | назад
        | \m (?: jan | feb | mar | apr | may | ju[nl] | aug | sep | oct | nov | dec | last | this | next | ago
              | past | coming | previous | weekend | tonight | quarter | spring | summer | autumn | fall | winter
              | янв | фев | ма[рйяе] | апр | ию[нл] | авг | сен | окт | ноя | дек | (?:поза)?прошл | эт[оиу] | следующ
              | прошедш | минувш | предыдущ | последн | текущ | ближайш | квартал | весной | летом | осенью | зимой
              | понедельник | вторник | сред[уые]\M | четверг | пятниц | суббот | воскресень | выходны )
    $pattern$
$$;
