-- Gives each part the other terms under which the scope holds it: the forms of a name, or else the word that was meant.
create or replace function memdb._with_variants(visibility memdb._visibility, parts memdb._query_part[]) returns memdb._query_part[]
language plpgsql stable as $$
declare
    _part memdb._query_part;
    _guess record;
    _asked record;
    _respellings integer := 0;
begin
    select count(c.name) as names, memdb._held_terms(visibility, array_agg(c.pattern) filter (where length(c.pattern) >= 4)) as held
    into _asked from unnest(parts) c where c.channel = 'text';
    for _n in 1 .. cardinality(parts) loop
        _part := parts[_n];
        continue when _part.channel <> 'text' or _part.role = 'hint' or memdb._has_digits(_part.pattern);
        -- A pasted text has too many capitals to try each word in the other alphabet, and too many new words to respell.
        if _part.name is not null then
            _part.variants := memdb._held_terms(
                visibility, array_remove(memdb._name_terms(visibility, _part.name, _asked.names <= 12), _part.pattern));
            _part.likeness := 0.9;
        end if;
        if coalesce(_part.variants, '{}') = '{}' and length(_part.pattern) >= 5 - (_part.name is not null)::integer then
            if _part.pattern <> all (_asked.held) and _respellings < 12 then
                _respellings := _respellings + 1;
                _guess := memdb._respelling(visibility, _part);
                _part.variants := array_remove(array[_guess.term], null);
                -- A mere guess may rank a card, but is no evidence that it answers.
                _part.likeness := case when _guess.is_sure then 0.8 else 0 end;
            end if;
        end if;
        parts[_n] := _part;
    end loop;
    return parts;
end
$$;

-- The terms of a name in all its cases, short and full, and in both alphabets.
create or replace function memdb._name_terms(visibility memdb._visibility, name text, transliterate boolean) returns text[]
language plpgsql stable as $$
declare
    _names text[] := memdb._given_names(name);
    _other_alphabet constant text[] := case when memdb._is_cyrillic(name) then '{a,zzz}' else '{а,яяя}' end;
    _spellings text[] := '{}';
begin
    if _names = '{}' then
        _names := case when memdb._is_cyrillic(name) then memdb._nominatives(name, known_only => false) else array[name] end;
    end if;
    if transliterate and length(name) between 3 and 30 then
        perform from memdb.postings b
        where memdb._block_is_known(visibility, row(b.*)) and b.term between _other_alphabet[1] and _other_alphabet[2] limit 1;
        if found then
            _spellings := array(select s from unnest(_names) n, unnest(memdb._transliterations(n)) s);
        end if;
    end if;
    return memdb._term_array((
        select string_agg(array_to_string(memdb._case_forms(form), ' '), ' ')
        from unnest(_names || _spellings) n, unnest(n || string_to_array(memdb._other_names(n), ' ')) form
    ));
end
$$;

-- Those of the terms that the scope has ever held, up to the pin.
create or replace function memdb._held_terms(visibility memdb._visibility, terms text[]) returns text[]
language plpgsql stable as $$
begin
    return array(
        select distinct t.term collate "C" from unnest(terms) t (term),
        lateral (select from memdb.postings b where memdb._block_is_known(visibility, row(b.*)) and b.term = t.term collate "C" limit 1) held
        order by 1
    );
end
$$;
