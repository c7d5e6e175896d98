-- For a word that the scope has never held, the closest one that it has, in case of a typo.
create or replace function memdb._respelling(
    visibility memdb._visibility, part memdb._query_part, out term text, out is_sure boolean
)
language plpgsql stable as $$
declare
    _typed constant text := part.pattern;
    -- Slips in the first two letters, which the terms that start alike do not cover.
    _early_slips text[] := array[
        substr(_typed, 2, 1) || left(_typed, 1) || substr(_typed, 3),
        left(_typed, 1) || substr(_typed, 3, 1) || substr(_typed, 2, 1) || substr(_typed, 4),
        left(_typed, 1) || substr(_typed, 3)
    ];
begin
    if part.name is not null then
        _early_slips := _early_slips || array(
            select left(_typed, 1) || vowel || substr(_typed, rest)
            from string_to_table(case when memdb._is_cyrillic(_typed) then 'аеиоуя' else 'aeiouy' end, null) vowel, generate_series(2, 3) rest
        );
    end if;
    with measured as materialized (
        select v.term, similarity(v.term, _typed) as closeness
        from (
            select b.term collate "default" from memdb.postings b
            where b.scope = visibility.scope and b.term between left(_typed, 2) and left(_typed, 2) || U&'\+10FFFF' and b.first_id = 0
            union all
            select unnest(_early_slips)
        ) v (term)
        where abs(length(v.term) - length(_typed)) <= 1
    )
    select m.term, sure into term, is_sure
    from measured m, memdb._is_sure_typo(part, m.term) sure
    where m.closeness >= 0.1 and (sure or m.closeness >= 0.4 and length(_typed) >= 5)
      and (select memdb._held_terms(visibility, array[m.term]) <> '{}' where sure or m.closeness >= 0.4)
    order by sure desc, m.closeness desc, m.term collate "C" limit 1;
end
$$;

-- Whether a part is one slip away from a term, and is unlikely to be another word or another person.
create or replace function memdb._is_sure_typo(part memdb._query_part, term text) returns boolean
language plpgsql immutable as $$
declare
    _typed constant text := part.pattern;
    _shorter constant integer := least(length(_typed), length(term));
    _at integer := 1;  -- the first letter that differs
begin
    while _at <= _shorter and substr(_typed, _at, 1) = substr(term, _at, 1) loop
        _at := _at + 1;
    end loop;
    if not (
        -- Two letters swapped, one missing or extra, or a wrong one. In a short word, the last often makes another word.
        substr(term, _at) = reverse(substr(_typed, _at, 2)) || substr(_typed, _at + 2)
        or _shorter >= 5 and (substr(_typed, _at) = substr(term, _at + 1) or substr(_typed, _at + 1) = substr(term, _at))
        or _shorter >= 7 and substr(_typed, _at + 1) = substr(term, _at + 1)
    ) or memdb._has_digits(term) then
        return false;
    elsif part.name is null then
        return not memdb._is_everyday_term(_typed);
    end if;
    -- The last letter tells Francesco from Francesca, and two names in the dictionary are two people.
    return _at < greatest(length(_typed), length(term)) and (memdb._given_names(part.name) = '{}' or not exists (
        select from unnest(array[term, left(term, -1) || 'y']) stem, unnest('{"",e,s,а,я,й,ь,н,на,ий,ия,ей}'::text[]) ending
        where memdb._other_names(stem || ending) is not null
    ));
end
$$;
