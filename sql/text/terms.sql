-- The terms of normalized text, each once.
create or replace function memdb._terms(normalized text) returns table (term text, occurrences integer)
language sql immutable rows 10 as $$
    select memdb._term_of(t.lexeme), sum(cardinality(t.positions))::integer from unnest(memdb._lexemes(normalized)) t group by 1
$$;

-- The same without the cost of a query, and so with a term twice if two lexemes lead to it.
create or replace function memdb._term_array(normalized text) returns text[]
language plpgsql immutable as $$
declare
    _terms text[] := coalesce(tsvector_to_array(memdb._lexemes(normalized)), '{}');
begin
    for _n in 1 .. cardinality(_terms) loop
        _terms[_n] := memdb._term_of(_terms[_n]);
    end loop;
    return _terms;
end
$$;

-- The russian configuration stems English too.
-- Left to itself, its parser keeps a path whole, drops <tags> and reads PR-517 as a negative number.
create or replace function memdb._lexemes(normalized text) returns tsvector
language sql immutable as $$
    select to_tsvector('pg_catalog.russian',
        regexp_replace(memdb._with_whole_surnames(normalized), '[/\\<>@&:=+_~-]|\.(?!\d)|won''t|' || memdb._unspaced_scripts(), ' ', 'g'))
$$;

create or replace function memdb._term_of(lexeme text) returns text
language sql immutable as $$
    select left(coalesce(memdb._regular_stem(lexeme), memdb._mended_stem(lexeme)), 100)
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
