-- Splits a query into terms for the text channel and needles for the substring channel.
-- With words_too, each word is a needle as well, for a search without the text channel.
create or replace function memdb._query_parts(query text, time_phrase text, words_too boolean) returns memdb._query_part[]
language plpgsql immutable as $$
declare
    _normalized constant text := memdb._normalize(query);
    _words constant text[] := memdb._words(query);
    _identifiers constant text[] := array(select memdb._normalize(w) from unnest(_words) w where memdb._is_identifier(w));
    _names constant text[] := memdb._uncapitalized_names(_words, _normalized) || array(
        -- A capital marks a name, except at the start of a sentence, or where every word has one.
        select memdb._normalize(m[1])
        from regexp_matches(query, '(?<=[^.!?:\s]\s[«"“(]?)([[:upper:]]\w+)', 'g') m
        where query ~ '\m[[:lower:]]' or lower(_words[1]) in ('где', 'кто', 'who', 'where')
    );
    _asides constant text := concat_ws(
        ' ', regexp_replace(time_phrase, '\d{4}', '\& году'), array_to_string(_identifiers, ' '),
        memdb._asking_words(_normalized));
    _hints constant jsonb := case when _asides <> '' then memdb._word_set(memdb._term_array(_asides)) end;
    _name_by_term jsonb := '{}';
    _name text;
    _term text;
    _parts memdb._query_part[];
begin
    foreach _name in array _names[:48] loop
        foreach _term in array memdb._term_array(_name) loop
            _name_by_term := _name_by_term || jsonb_build_object(_term, least(_name collate "C", _name_by_term ->> _term));
        end loop;
    end loop;
    _parts := array(
        select memdb._new_query_part('text', term collate "default", case
            when _hints ? term then 'hint'
            when _name_by_term ? term then 'name'
            -- A telephone or an account.
            when length(term) >= 7 and ltrim(term, '0123456789') = '' then 'name'
            else 'word'
        end, _name_by_term ->> term)
        from (select distinct unnest(memdb._term_array(_normalized)) collate "C" order by 1) t (term)
    );

    if _identifiers <> '{}' or octet_length(query) > length(query) or translate(query, '"`', '') <> query then
        _parts := _parts || array(
            select distinct on (needle) memdb._new_query_part('substring', needle, role)
            from (
                select i, case when strpos(time_phrase, i) > 0 then 'phrase' else 'name' end from unnest(_identifiers) i
                union all
                select btrim(m[1]), 'phrase' from regexp_matches(_normalized, '["“«`]([^"“”«»`]*\w[^"“”«»`]*)["”»`]', 'g') m
                union all
                select pair, 'word' from unnest(memdb._character_pairs(_normalized)) pair
            ) needles (needle, role)
            order by needle, role
        );
    end if;

    -- A query of stop words or signs has nothing else to go on, and a lone word may be part of a longer one.
    if not words_too and cardinality(_words) > 1 and cardinality(_parts) > 0 then
        return _parts;
    end if;
    return _parts || array(
        select distinct memdb._new_query_part('substring', needle, case
            when exists (select from unnest(_parts) c where c.role in ('name', 'word')) then 'hint' else 'word'
        end)
        from (
            select coalesce(nullif(btrim(_normalized, E' \t\r\n?!.'), ''), btrim(_normalized, E' \t\r\n'))
            union
            select memdb._normalize(w) from unnest(_words) w where words_too and length(w) >= 3
        ) needles (needle)
        where needle <> '' and needle not in (select c.pattern from unnest(_parts) c where c.channel = 'substring')
    );
end
$$;

create or replace function memdb._new_query_part(channel text, pattern text, role text, name text default null)
returns memdb._query_part
language plpgsql immutable as $$
declare
    _part memdb._query_part;
begin
    _part.channel := channel;
    _part.pattern := pattern;
    _part.role := role;
    _part.name := name;
    -- With another ending, a given name is another person's: Robert, Roberta.
    if length(pattern) >= 4 and not memdb._has_digits(pattern) and (name is null or memdb._given_names(name) = '{}') then
        _part.prefix := left(pattern, greatest(4, length(pattern) - 2));
    end if;
    return _part;
end
$$;
