-- Whether a question is plainly about the past time that it names. Only then may today's versions be set aside.
create or replace function memdb._asks_about_then(phrase text, lead text, tail text) returns boolean
language plpgsql immutable as $$
declare
    _words constant text := concat(lead, ' ', tail);
    _is_past constant boolean := memdb._has_past_verb(_words);
    _is_present constant boolean := memdb._has_present_verb(_words);
    _says_now constant boolean := memdb._says(_words, '{now,currently,still,сейчас,теперь}');
    _first_stop constant integer := least(nullif(strpos(tail, '. '), 0), nullif(strpos(tail, '! '), 0));
begin
    return case
        -- The time belongs to an aside: "Anna moved in 2020. Where does she live?" The stop in «2020 г. » ends nothing.
        when _first_stop is not null and tail not like ' г. %' and memdb._word_list(substr(tail, _first_stop)) <> '{}' then false
        when lead like any ('{"%, who %","%, which %","%, котор%","%, раз %","%, если %","%, ведь %","%, хотя %"}') then false
        -- Terse questions keep the present tense: "who is the coach in 2019".
        when memdb._is_closing_year(phrase, lead, tail) then not (_says_now and _is_past)
        when _says_now then false
        when _is_past or phrase like any ('{%ago,%назад,%last %,%прошл%}') then not _is_present
        when memdb._year_in(phrase) is not null then memdb._ends_in(lead, '{in,on,during,as of,before,until,through,в,до,по}')
        else not _is_present and memdb._numbers_in(phrase) <> '{}' and memdb._says(lead, '{before,until,through,до}')
    end;
end
$$;

-- Whether the question ends in "in 2019".
create or replace function memdb._is_closing_year(phrase text, lead text, tail text) returns boolean
language sql immutable as $$
    select phrase is not distinct from memdb._year_in(phrase)::text
       and memdb._ends_in(lead, '{in,during,as of,в}') and memdb._word_list(tail) <@ '{году,г}'
$$;
