-- The terms of normalized text: lexemes of the russian configuration, which stems English too.
create or replace function memdb._terms(normalized text) returns table (term text, occurrences integer)
language sql immutable rows 10 as $$
    select left(coalesce(memdb._regular_stem(t.lexeme), memdb._mended_stem(t.lexeme)), 100), sum(cardinality(t.positions))::integer
    from unnest(to_tsvector('pg_catalog.russian',
        -- Left to itself, the parser keeps a path whole, drops <tags> and reads PR-517 as a negative number.
        regexp_replace(memdb._with_whole_surnames(normalized), '[/\\<>@&:=+_~-]|\.(?!\d)|won''t|' || memdb._unspaced_scripts(), ' ', 'g')
    )) t
    group by 1
$$;

-- The stemmer would cut Петров to Петр, who is someone else. It keeps the suffix of Петрова.
create or replace function memdb._with_whole_surnames(normalized text) returns text
language sql immutable as $$
    select case when strpos(normalized, 'в') = 0 then normalized else regexp_replace(normalized, $pattern$(?x) \m (?:
          александр | алексе | андре | антон | артем | богдан | борис | васил[иь] | виктор | владимир | григорь | данил
        | денис | дмитри | егор | захар | иван | кирилл | макар | максим | марк | матве | назар | никола | павл | петр
        | семен | серге | степан | тарас | тимофе | федор | филипп | юрь
    ) [ое]в \M $pattern$, '\&а', 'g') end
$$;

-- Mends the Russian stemmer where the forms of one noun get different stems:
-- ошибок and ошибк(а), ива(н) and иван(у), депл(ой) and депло(я), андр(ей) and андре(ем).
create or replace function memdb._mended_stem(lexeme text) returns text
language sql immutable as $$
    select case when lexeme collate "C" < 'а' then lexeme else
        regexp_replace(lexeme, '^(..+[^аеиоуыэюя])[ое]([кцл])$|^(..+[ая])[нлт]$|^(...+)[ое]$', '\1\2\3\4')
    end
$$;

create or replace function memdb._term_array(normalized text) returns text[]
language plpgsql immutable as $$
begin
    return array(select t.term from memdb._terms(normalized) t);
end
$$;
