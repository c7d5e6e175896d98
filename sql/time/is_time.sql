-- Tells a time from a stray number ("in 2000 requests"), a name ("May", «Марта») or a verb ("3 may fail").
create or replace function memdb._is_time(phrase text, lead text, tail text) returns boolean
language sql immutable as $$
    select case
        when phrase ~ '^\d{4}$' then
            tail ~ '^ ?(год|г\M)' and lead !~ '\m(на|для|за) $'
            or lead ~ '\m(in|during|as of|(end|start|beginning) of|before|after|since|until|в|до|после) $'
               -- A word that follows may be what the number counts, unless it is a stop word.
               and tail !~ '^[-.,:/]?\d' and cardinality(coalesce(
                   ts_lexize('pg_catalog.english_stem', substring(tail from '^[ -]([a-z]+)')),
                   ts_lexize('pg_catalog.russian_stem', substring(tail from '^ ([а-я]+)')), '{}')) = 0
        -- Only the end of a longer number: "twenty two days ago", "1.5 years ago".
        when phrase like any ('{%ago,%назад}') then lead !~ '(\d[.,]?|(ty|hundred|hundred and|half|цать|сорок|десят|сто)[ -])$'
        when phrase ~ '\d{4}|^\d.*[а-я]|\S \S+ (year|года)$' then true
        when phrase ~ '^(last|this|next) ' then lead !~ '\m(the|his|her|its|their|my|our|your) $'
        when phrase ~ '(day|morrow|вчера|сегодня|завтра)$|^\D+ \D+$' then true
        when phrase ~ '\d' then lead ~ '\m(on|by|as of|before|after|since|until|between|and)( the)? $'
        when length(phrase) = 3 and phrase ~ '^(?!may)[a-z]' then false
        when phrase ~ '^(april|may|june|august|марта|мая|августа?)$' then lead ~ '\m(in|during|early|late|начале|конце) $'
        else lead ~ '\m(in|during|early|late|last|before|after|since|until|в|начале|конце|до|после|с) $'
    end
$$;
