-- The query as the same keys give it on the other keyboard layout, QWERTY or ЙЦУКЕН. Null unless the scope holds
-- none of its words as typed, and at least half of them that way.
create or replace function memdb._in_other_layout(visibility memdb._visibility, query text) returns text
language plpgsql stable as $$
declare
    _latin constant text := 'qwertyuiop[]asdfghjkl;''zxcvbnm,./`QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>?~&';
    _russian constant text := 'йцукенгшщзхъфывапролджэячсмитьбю.ёЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,Ё?';
    _retyped text;
    _terms text[];
begin
    if length(query) > 300 or memdb._held_terms(visibility, memdb._telling_terms(query)) <> '{}' then
        return null;
    end if;
    _retyped := case when octet_length(query) = length(query)
        -- A closing question mark is likelier to be meant than the comma that shares its key.
        then translate(rtrim(query, '?'), _latin, _russian) else translate(query, _russian, _latin) end;
    _terms := memdb._telling_terms(_retyped);
    return case when 2 * cardinality(memdb._held_terms(visibility, _terms)) >= greatest(cardinality(_terms), 1) then _retyped end;
end
$$;

-- Whether the scope is sure to hold a word as typed, which spares most queries the look at the other layout.
create or replace function memdb._has_held_word(parts memdb._query_part[]) returns boolean
language plpgsql immutable as $$
declare
    _part memdb._query_part;
begin
    foreach _part in array parts loop
        if _part.channel = 'text' and _part.cards > 0 and _part.prefix is not null and coalesce(_part.variants, '{}') = '{}' then
            return true;
        end if;
    end loop;
    return false;
end
$$;

-- Numbers are the same on both layouts, and a letter or two match by chance.
create or replace function memdb._telling_terms(query text) returns text[]
language plpgsql immutable as $$
declare
    _normalized constant text := memdb._normalize(query);
begin
    return array(select t.term from memdb._terms(_normalized) t where length(t.term) >= 3 and not memdb._has_digits(t.term));
end
$$;

-- The query with bare digits for each spaced number that the scope holds. Any other may be several numbers in a row.
create or replace function memdb._with_joined_numbers(visibility memdb._visibility, query text) returns text
language plpgsql stable as $$
declare
    _number record;
begin
    if length(query) - length(translate(query, '0123456789', '')) < 4 then
        return (query);
    end if;
    for _number in select n.* from memdb._spaced_numbers(query) n order by length(n.typed) desc, n.typed collate "C" loop
        if memdb._held_terms(visibility, array[_number.digits]) <> '{}' then
            query := replace(query, ' ' || _number.typed, ' ' || _number.digits);
            if starts_with(query, _number.typed) then
                query := _number.digits || substr(query, length(_number.typed) + 1);
            end if;
        end if;
    end loop;
    return (query);
end
$$;
