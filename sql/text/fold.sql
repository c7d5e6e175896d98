-- The form in which cards and queries are compared: NFC, lower case, ё as е, one kind of apostrophe,
-- and no stress marks, soft hyphens or zero-width characters.
create or replace function memdb._fold(text text) returns text
language sql immutable as $$
    select translate(lower(normalize(text collate "default", nfc)), U&'ё’\00A0\0301\00AD\200B\FEFF', 'е'' ')
$$;

-- Scripts written without spaces (Thai, kana, Han), where the parser sees a sentence as one word.
create or replace function memdb._unspaced() returns text
language sql immutable as $$
    select '[\u0E00-\u0E7F\u3040-\u30FF\u3400-\u9FFF]+'
$$;
