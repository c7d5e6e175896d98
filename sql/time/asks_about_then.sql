-- Whether a question is plainly about the past time that it names. Only then may today's versions be set aside.
create or replace function memdb._asks_about_then(phrase text, lead text, tail text) returns boolean
language sql immutable as $$
    select case
        when words ~ '\m(now|currently|still|сейчас|теперь)\M' then false
        -- The time belongs to an aside: "Anna moved in 2020. Where does she live?"
        when tail ~ '\w\w[.!] \w|^[.!] \w' or lead ~ ', (who|which|котор\w+|раз|если|ведь|хотя) ' then false
        when is_past then not is_present
        when phrase like any ('{%ago,%назад,%last %,%прошл%}') then not is_present
        when phrase ~ '\d{4}' then lead ~ '\m(in|on|during|as of|before|until|в|до) $'
        else not is_present and phrase ~ '\d' and lead ~ '\m(before|until|до) '
    end
    from concat(lead, ' ', tail) words,
    lateral (
        select words ~ '\m(was|were|did|had|held|[a-z]+[a-df-z]ed|[а-я]{2,}л([аои](сь)?|ся)?)\M',
               words ~ '\m(is|are|am|does|do (i|we|they|you(?! know| remember| recall))|should|(what|who|where)''s)\M'
    ) tense (is_past, is_present)
$$;
