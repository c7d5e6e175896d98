-- The form in which cards and queries are compared: NFC, lower case, ё as е, one kind of apostrophe,
-- and no stress marks, soft hyphens or zero-width characters.
create or replace function memdb._normalize(text text) returns text
language sql immutable as $$
    select case when octet_length(text) = length(text) then lower(text collate "default") else
        -- Several times quicker than translate.
        regexp_replace(
            replace(replace(replace(lower(normalize(text collate "default", nfc)), 'ё', 'е'), '’', ''''), U&'\00A0', ' '),
            U&'[\0301\00AD\200B\FEFF]', '', 'g')
    end
$$;

-- Scripts written without spaces (Thai, kana, Han), where the parser sees a sentence as one word.
create or replace function memdb._unspaced_scripts() returns text
language sql immutable as $$
    select '[\u0E00-\u0E7F\u3040-\u30FF\u3400-\u9FFF]+'
$$;
