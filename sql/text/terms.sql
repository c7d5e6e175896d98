-- The terms of normalized text: lexemes of the russian configuration, which stems English too.
create or replace function memdb._terms(normalized text) returns table (term text, occurrences integer)
language sql immutable rows 10 as $$
    select left(memdb._mended_stem(t.lexeme), 100), sum(cardinality(t.positions))::integer
    from unnest(to_tsvector('pg_catalog.russian',
        -- Left to itself, the parser keeps a path whole, drops <tags> and reads PR-517 as a negative number.
        regexp_replace(normalized, '[/\\<>@&:=+_~-]|\.(?!\d)|' || memdb._unspaced_scripts(), ' ', 'g')
    )) t
    group by 1
$$;

-- Mends the Russian stemmer where the forms of one noun get different stems:
-- ошибок and ошибк(а), ива(н) and иван(у), депл(ой) and депло(я), андр(ей) and андре(ем).
create or replace function memdb._mended_stem(lexeme text) returns text
language sql immutable as $$
    select case when lexeme collate "C" < 'а' then lexeme else
        regexp_replace(lexeme, '^(..+[^аеиоуыэюя])[ое]([кцл])$|^(..+[ая])[нлт]$|^(...+)[ое]$', '\1\2\3\4')
    end
$$;
