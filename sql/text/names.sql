-- memdb._other_names(name), the dictionary of given names, is made by memdb/schema/given_names.py.

-- A Russian name or surname in every case. Any other word has only itself.
create or replace function memdb._case_forms(name text) returns text[]
language plpgsql immutable as $$
declare
    _base text := left(name, -1);
    _endings text[];
begin
    case
        when not memdb._is_cyrillic(name) or right(name, 1) in ('е', 'и', 'о', 'у', 'ы', 'э', 'ю') then return array[name];
        when right(name, 4) in ('ский', 'цкий') then _base := left(name, -2); _endings := '{ого,ому,им,ом}';
        when right(name, 2) = 'ая' then _base := left(name, -2); _endings := '{ой,ую}';
        when right(name, 1) = 'а' then _endings := '{ы,и,е,у,ой,ей}';
        when right(name, 1) = 'я' then _endings := '{и,е,ю,ей}';
        when right(name, 1) in ('й', 'ь') then _endings := '{я,ю,е,и,ем,ью}';
        else _base := case name when 'лев' then 'льв' when 'павел' then 'павл' else name end; _endings := '{а,у,е,ом,ем,ым}';
    end case;
    return name || string_to_array(_base || array_to_string(_endings, ' ' || _base), ' ');
end
$$;

-- The names of which a word may be a case: with known_only, among given names.
create or replace function memdb._nominatives(word text, known_only boolean) returns text[]
language plpgsql immutable as $$
begin
    return array(
        select distinct name
        from generate_series(0, 3) cut, unnest('{"",а,я,й,ь,ий,ая}'::text[]) ending,
        lateral (select case left(word, length(word) - cut) || ending
            when 'льв' then 'лев' when 'павл' then 'павел' else left(word, length(word) - cut) || ending
        end) n (name)
        where case when length(name) < 2 or known_only and memdb._other_names(name) is null then false
            else word = any (memdb._case_forms(name)) end
        order by name
    );
end
$$;

-- The given names that a word may be, if any.
create or replace function memdb._given_names(word text) returns text[]
language plpgsql immutable as $$
begin
    if not memdb._is_cyrillic(word) then
        return case when memdb._other_names(word) is null then '{}' else array[word] end;
    end if;
    -- Most words start as no name does, which is quicker to tell.
    if memdb._other_names(left(word, 3) || '-') is null then
        return '{}';
    end if;
    return memdb._nominatives(word, known_only => true);
end
$$;

-- The names among a query's words that no capital gives away: given names, and a surname after one.
create or replace function memdb._uncapitalized_names(words text[], normalized text) returns text[]
language plpgsql immutable as $$
declare
    _names text[] := '{}';
    _word text;
    _given text[];
    _next text;
begin
    for _n in 1 .. cardinality(words) loop
        _word := memdb._normalize(words[_n]);
        _given := memdb._given_names(_word);
        continue when _given = '{}' or length(_word) < 3;
        _next := memdb._normalize(words[_n + 1]);
        if strpos(normalized, _word || ' ' || _next) = 0 then
            _next := null;
        end if;
        if memdb._is_also_a_word(_word) or memdb._is_also_a_word(_given[1]) then
            -- Bill Hart, at the start of a sentence.
            continue when (_n = 1 and words[1] <> _word and words[2] <> lower(words[2]) and length(_next) > 1
                and words[3] = lower(words[3])) is not true;
        -- Whoever gave the name a capital would have given the surname one. And "where does dana kayak" ends in a verb.
        elsif words[_n] = lower(words[_n]) and _next is not null
            and (_n + 1 = cardinality(words) and lower(words[_n - 1]) in ('do', 'does', 'did', 'can', 'will', 'would')) is not true
        then
            if memdb._may_be_surname(_next) then
                _names := _names || _next;
            end if;
        end if;
        _names := _names || _word;
    end loop;
    return _names;
end
$$;

create or replace function memdb._may_be_surname(word text) returns boolean
language plpgsql immutable as $$
declare
    _term constant text := (memdb._term_array(word))[1];
begin
    if _term is null or memdb._has_digits(word) or memdb._is_everyday_term(_term) then
        return false;
    elsif memdb._is_cyrillic(word) then
        return exists (
            select from unnest(memdb._nominatives(word, known_only => false)) name
            where name like any ('{%__ов,%__ев,%__ин,%__ова,%__ева,%__ина,%ский,%ская,%цкий,%цкая,%нко,%чук,%вич,%вна,%__ян,%дзе,%швили}')
        );
    end if;
    return not word like any ('{%ed,%ing,%ly,%ion,%ment,%ous,%ful,%able,%ate,%ize,%ise,%ify,%ity,%ive}');
end
$$;
