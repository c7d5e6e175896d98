-- The form in which cards and queries are compared: lower case, ё as е, one kind of apostrophe,
-- and no accents, stress marks, soft hyphens or zero-width characters. Й is a letter of its own, and stays.
create or replace function memdb._normalize(text text) returns text
language sql immutable as $$
    select case when octet_length(text) = length(text) then lower(text collate "default") else
        -- Several times quicker than translate.
        normalize(regexp_replace(
            replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(
                lower(normalize(text collate "default", nfd)),
                U&'и\0306', 'й'), '’', ''''), U&'\00A0', ' '),
                'ø', 'o'), 'ł', 'l'), 'đ', 'd'), 'ı', 'i'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'),
            '[\u0300-\u036F\u00AD\u200B\uFEFF]', '', 'g'), nfc)
    end
$$;

-- Scripts written without spaces (Thai, kana, Han), where the parser sees a sentence as one word.
create or replace function memdb._unspaced_scripts() returns text
language sql immutable as $$
    select '[\u0E00-\u0E7F\u3040-\u30FF\u3400-\u9FFF]+'
$$;

-- The different pairs of adjacent characters in such scripts, and each character that stands alone.
create or replace function memdb._character_pairs(normalized text) returns text[]
language plpgsql immutable as $$
begin
    return array(
        select distinct (c.first || coalesce(c.second, '')) collate "C"
        from regexp_matches(normalized, memdb._unspaced_scripts(), 'g') m, string_to_array(m[1], null) run,
             unnest(run[:greatest(cardinality(run) - 1, 1)], run[2:]) c (first, second)
    ) collate "default";
end
$$;

-- This and the next use no regular expression: a connection keeps only 32 of those compiled.
create or replace function memdb._has_digits(text text) returns boolean
language sql immutable as $$
    select translate(text, '0123456789', '') <> text
$$;

create or replace function memdb._is_cyrillic(word text) returns boolean
language sql immutable as $$
    select ascii(word) between 1072 and 1103
$$;
