-- Words in normalized text that might name a time, with the text before and after them.
create or replace function memdb._time_phrases(normalized text) returns table (phrase text, lead text, tail text)
language sql immutable rows 1 as $$
    select m[1], left(normalized, strpos(normalized, m[1]) - 1), substr(normalized, strpos(normalized, m[1]) + length(m[1]))
    from regexp_matches(normalized, replace(replace(replace(replace($pattern$(?x) \m (
          YEAR-\d\d-\d\d | \d\d?\.\d\d\.YEAR
        | DAY\s(?:of\s)?MONTH(?:,?\s?YEAR)? | MONTH\sDAY(?:,?\s?YEAR)? | MONTH(?:,?\s(?:of\s)?YEAR)?
        | (?:DAY\s(?:of\s)?)?MONTH(?:\sDAY)?,?\s(?:of\s)?(?:(?:last|this|next)\syear|(?:(?:поза)?прошлого|этого|следующего)\sгода)
        | (?:spring|summer|autumn|fall|winter|весной|летом|осенью|зимой)\s(?:of\s)?YEAR
        | YEAR
        | (?:day\sbefore\s)?yesterday | today | tomorrow | (?:поза)?вчера | сегодня | завтра
        | (?:last|this|next|(?:поза)?прошл\w+|эт(?:ом|ой|им)|следующ\w+)\s
          (?:UNIT|spring|summer|autumn|fall|winter|весной|летом|осенью|зимой)
        | (?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten
            |один|одну|дв[ае]|три|четыре|пять|шесть|семь|восемь|девять|десять)\sUNIT\s(?:ago|назад)
        | (?:день|неделю|месяц|год)\sназад
    ) \M (?!['’]) $pattern$,
        'YEAR', '(?:19|20)\d\d'),
        'DAY', '[0-3]?\d(?:st|nd|rd|th|-го)?'),
        'UNIT', '(?:days?|weeks?|months?|years?|день|дня|дней|недел[ьюеи]|месяц(?:а|е|ев)?|год[ау]?|лет)'),
        'MONTH', '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?'
                 '|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?'
                 '|(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]|(?:март|август)[ае]?|ма[йяе])'),
    'g') m
$$;

-- Every phrase above has one of these in it. Most questions have none, and are spared the rest.
create or replace function memdb._may_name_time(query text) returns boolean
language sql immutable as $$
    select memdb._normalize(query) ~ $pattern$(?x) \d | day | morrow | вчера | сегодня | завтра | назад
        | \m (?: jan | feb | mar | apr | may | ju[nl] | aug | sep | oct | nov | dec | last | this | next | ago
              | янв | фев | ма[рйяе] | апр | ию[нл] | авг | сен | окт | ноя | дек | (?:поза)?прошл | эт[ои] | следующ )
    $pattern$
$$;
