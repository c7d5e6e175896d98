-- Tells a time from a stray number ("in 2000 requests"), a name ("May", «Марта»), a verb ("3 may fail") or a habit
-- ("every Monday").
create or replace function memdb._is_time(phrase text, lead text, tail text, tense text) returns boolean
language plpgsql immutable as $$
declare
    _kind constant text := memdb._phrase_kind(phrase);
    _is_bare constant boolean := memdb._shift_in(phrase) is null and memdb._year_in(phrase) is null;
    _is_russian constant boolean := ascii(right(phrase, 1)) > 127;
    -- The word that follows with no punctuation between.
    _next constant text := case when tail like ' %' then nullif(split_part(memdb._spaced(tail), ' ', 3), '') end;
    _is_owned constant boolean := memdb._ends_in(lead, '{the,his,her,its,their,my,our,your}');
    _has_preposition constant boolean := memdb._ends_in(lead, '{in,on,during,over,for,from,by,as of,before,after,since,until,
        till,through,thru,up to,including,than,between,and,early,late,end of,start of,beginning of,
        в,во,на,за,с,со,до,после,перед,по,к,ко,между,и,начале,конце,начала,конца}');
    _has_preposition_and_article constant boolean := memdb._ends_in(lead, '{in the,on the,at the,over the,during the,for the,
        within the,from the,by the,as of the,before the,after the,since the,until the,through the,between the,and the}');
begin
    if _kind = 'date' and translate(phrase, '0123456789', '') not in ('--', '..') and memdb._month_in(phrase) is null then
        return memdb._is_year(phrase, lead, tail);
    end if;
    return case
        when _kind = 'date' then case
            when tail like '''%' then false
            when not _is_bare then true
            when memdb._numbers_in(phrase) <> '{}' then
                _is_russian or _has_preposition and not memdb._ends_in(lead, '{in,for,over}') or _has_preposition_and_article
                or cardinality(memdb._numbers_in(phrase)) = 2 and phrase not like '%may' or memdb._weekday_in(phrase) is not null
                or tense = 'past' and _next is null and phrase not like '%may'
            when _is_russian then memdb._ends_in(lead, '{в,за,с,до,после,по,начале,конце,середине,начала,конца}')
            when phrase in ('april', 'may', 'june', 'august')
                then memdb._ends_in(lead, '{in,during,early,late,last,through,end of,start of,beginning of}')
            else length(phrase) > 3 and (_has_preposition and not memdb._ends_in(lead, '{on,and,than}') or memdb._ends_in(lead, '{last}'))
        end
        -- Only the end of a longer number: "twenty two days ago", "1.5 years ago".
        when phrase like any ('{%ago,%назад}') then not (
            lead like any ('{"%ty ",%ty-,"%hundred ","%hundred and ","%half ","%цать ","%сорок ","%десят ","% сто "}')
            or right(rtrim(rtrim(lead, ' '), '.,'), 1) between '0' and '9' and lead not like '%, ' and lead not like '%. ')
        -- "The last two days of the trip", "the first quarter of the game".
        when _next = 'of' and (_is_owned or _kind in ('stretch', 'quarter')) then false
        when _kind = 'quarter' then not _is_bare or _has_preposition or _has_preposition_and_article
        -- What one does in summer is a habit.
        when _kind = 'season' and _is_bare then
            tense in ('past', 'future') and (_is_russian or memdb._ends_in(lead, '{in,during,since}') and _next is distinct from 'boot'
                                                         or _has_preposition_and_article and memdb._is_stop_word(_next))
        when _kind = 'weekday' and _is_bare then
            not memdb._says(lead || tail, '{usually,normally,typically,always,every,each,обычно,всегда}')
            and tail not like '.com%' and coalesce(_next, '') not in ('разработки', 'выполнения', 'тестирования', 'обитания')
            and case
                when phrase = 'weekend' then _has_preposition_and_article
                when phrase = 'среде' then memdb._ends_in(lead, '{к}')
                when _is_russian then _has_preposition
                else _has_preposition or (_next is null or memdb._day_part_in(_next) is not null)
                    and not _is_owned and not memdb._ends_in(lead, '{a,any,black,cyber,good,easter,is}')
            end
        when phrase like 'последн%' then
            _kind = 'stretch' and (memdb._ends_in(lead, '{за}') or phrase like 'последние %' or _next is null and phrase not like '%день')
        when _kind = 'stretch' then not _is_owned or memdb._ends_in(lead, '{the}')
        when phrase like any ('{last %,this %,next %}') then not _is_owned and phrase not like '% day'
        -- «Этот день», «на следующий день»: a time that the talk has named, and not one counted from now.
        else phrase not like all ('{это %,% день,previous day}') or phrase = 'это воскресенье'
    end is true;
end
$$;

create or replace function memdb._is_year(phrase text, lead text, tail text) returns boolean
language sql immutable as $$
    select case
        when memdb._spaced(ltrim(tail)) like any ('{" год%"," г %"," гг %"}') then not memdb._ends_in(lead, '{на,для,за}')
        when tail like '''%' or left(ltrim(tail, '-.,:/'), 1) between '0' and '9' then false
        -- A word that follows may be what the number counts.
        when left(tail, 1) in (' ', '-') and not memdb._is_stop_word(split_part(memdb._spaced(tail), ' ', 3)) then false
        else memdb._ends_in(lead, '{in,during,as of,end of,start of,beginning of,before,after,since,until,through,including,в,до,после}')
            or memdb._ends_in(lead, '{by}') and phrase not like '%00'
            or length(phrase) > 4 and memdb._ends_in(lead, '{from,between,с,между}') and phrase not like '%00'
    end
$$;

-- True also of no word at all.
create or replace function memdb._is_stop_word(word text) returns boolean
language sql immutable as $$
    select coalesce(word, '') in ('', 'inclusive', 'включительно')
        or ts_lexize('pg_catalog.english_stem', word) = '{}' or ts_lexize('pg_catalog.russian_stem', word) = '{}'
$$;
