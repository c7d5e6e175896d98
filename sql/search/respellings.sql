-- For each word that the scope has never held, the closest one that it has, in case of a typo.
-- They are hints: a guess may rank a card, but is no evidence that the card answers.
create or replace function memdb._respellings(lens memdb._lens, clues memdb._clue[]) returns memdb._clue[]
language plpgsql stable as $$
begin
    return array(
        select row('text', closest.term, 'hint')::memdb._clue
        from unnest(clues) c,
        lateral (
            -- Skips from term to term among those with the same first two letters.
            with recursive vocabulary (term) as (
                select left(c.pattern, 2) collate "C"
                union all
                select (
                    select p.term from memdb.postings p
                    where p.scope = lens.scope and p.term > v.term and p.term < left(c.pattern, 2) || U&'\+10FFFF'
                      and p.card_id <= lens.max_event_id
                    order by p.term limit 1
                )
                from vocabulary v where v.term is not null
            )
            select term collate "default" as term from vocabulary
            where abs(length(term) - length(c.pattern)) <= 1 and similarity(term collate "default", c.pattern) >= 0.4
            order by similarity(vocabulary.term collate "default", c.pattern) desc, vocabulary.term limit 1
        ) closest
        where c.channel = 'text' and c.role <> 'hint' and c.pattern ~ '^[[:alpha:]]{5,}$' and (
            select p.term from memdb.postings p
            where p.scope = lens.scope and p.term = c.pattern and p.card_id <= lens.max_event_id limit 1
        ) is null
    );
end
$$;
