-- The parts for the text channel. It adds, for each word that the scope has never held, the closest one that it
-- has, in case of a typo. They are hints: a guess may rank a card, but is no evidence that it answers.
create or replace function memdb._with_respellings(visibility memdb._visibility, parts memdb._query_part[]) returns memdb._query_part[]
language plpgsql stable as $$
declare
    _part memdb._query_part;
    _closest text;
    _guesses memdb._query_part[];
begin
    for _part in
        select c.* from unnest(parts) c
        where c.channel = 'text' and c.role <> 'hint' and c.prefix is not null and length(c.pattern) >= 5 and (
            select p.term from memdb.postings p
            where p.scope = visibility.scope and p.is_live = any ('{f,t}') and p.term = c.pattern
              and p.card_id <= visibility.max_event_id
            limit 1
        ) is null
    loop
        -- Skips from term to term among those with the same first two letters.
        with recursive vocabulary (is_live, term) as (
            select is_live, left(_part.pattern, 2) collate "C" from unnest('{f,t}'::boolean[]) is_live
            union all
            select v.is_live, (
                select p.term from memdb.postings p
                where p.scope = visibility.scope and p.is_live = v.is_live and p.card_id <= visibility.max_event_id
                  and p.term > v.term and p.term < left(_part.pattern, 2) || U&'\+10FFFF'
                order by p.term limit 1
            )
            from vocabulary v where v.term is not null
        )
        select v.term into _closest from vocabulary v
        where abs(length(v.term) - length(_part.pattern)) <= 1 and similarity(v.term collate "default", _part.pattern) >= 0.4
        order by similarity(v.term collate "default", _part.pattern) desc, v.term limit 1;
        if found then
            _guesses := _guesses || memdb._new_query_part('text', _closest, 'hint');
        end if;
    end loop;
    if _guesses is null then
        return parts;
    end if;
    return memdb._with_frequencies(visibility, parts || _guesses, null);
end
$$;
