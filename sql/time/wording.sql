-- Tests on normalized text that need no regular expression: a connection keeps only 32 compiled, and a search needs
-- nearly all. They loop, since starting a query would cost more than the test.

-- The text with spaces for punctuation, and one more at each end, so that LIKE can match whole words.
create or replace function memdb._spaced(normalized text) returns text
language plpgsql immutable as $$
declare
    _sign text;
begin
    -- Several times quicker than translate.
    foreach _sign in array string_to_array(E'.,;:!?()[]"«»“”/-–—\n\r\t', null) loop
        normalized := replace(normalized, _sign, ' ');
    end loop;
    return ' ' || normalized || ' ';
end
$$;

-- For the operator ?|, which looks each word up instead of comparing it with all. Of a constant, it is made once for a plan.
create or replace function memdb._word_set(words text[]) returns jsonb
language sql immutable as $$
    select jsonb_object(words, words)
$$;

create or replace function memdb._word_list(normalized text) returns text[]
language sql immutable as $$
    select array_remove(string_to_array(memdb._spaced(normalized), ' '), '')
$$;

-- Whether the text has one of these words or runs of words.
create or replace function memdb._says(normalized text, wordings text[]) returns boolean
language plpgsql immutable as $$
declare
    _spaced constant text := memdb._spaced(normalized);
    _wording text;
begin
    foreach _wording in array wordings loop
        if strpos(_spaced, ' ' || _wording || ' ') > 0 then
            return true;
        end if;
    end loop;
    return false;
end
$$;

-- Whether the text ends in one of these words or runs of words, and then a space.
create or replace function memdb._ends_in(lead text, wordings text[]) returns boolean
language plpgsql immutable as $$
declare
    _spaced constant text := memdb._spaced(lead);
    _wording text;
begin
    foreach _wording in array wordings loop
        if right(_spaced, length(_wording) + 3) = ' ' || _wording || '  ' then
            return true;
        end if;
    end loop;
    return false;
end
$$;

-- Which of a cycle's words starts a word of the phrase. The list goes through the cycle once for each language.
create or replace function memdb._word_number(phrase text, words text[], cycle integer) returns integer
language plpgsql immutable as $$
declare
    _spaced constant text := memdb._spaced(phrase);
begin
    for _n in 1 .. cardinality(words) loop
        if strpos(_spaced, ' ' || words[_n]) > 0 then
            return (_n - 1) % cycle + 1;
        end if;
    end loop;
    return null;
end
$$;

-- The numbers that a phrase from _time_phrases gives in digits, in order.
create or replace function memdb._numbers_in(phrase text) returns integer[]
language sql immutable as $$
    select array_remove(
        string_to_array(translate(phrase, translate(phrase, '0123456789', ''), repeat(' ', length(phrase))), ' '), ''
    )::integer[]
$$;

create or replace function memdb._single_spaced(normalized text) returns text
language sql immutable as $$
    select array_to_string(array_remove(string_to_array(translate(normalized, E'\n\r\t', '   '), ' '), ''), ' ')
$$;
