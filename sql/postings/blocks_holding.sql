-- The blocks in which these cards are posted, each with those of the cards that it holds.
create or replace function memdb._blocks_holding(scope text, cards memdb._span_summary[])
returns table (block memdb.postings, held memdb._span_summary[])
language plpgsql stable rows 10 as $$
begin
    return query
    select p.block, wanted.cards
    from (
        select t.term, p.first_id, array_agg(c) as cards
        from unnest(cards) c,
        lateral (select unnest(t.terms) collate "C" from memdb.texts t where t.scope = _blocks_holding.scope and t.card_id = c.card_id) t (term),
        lateral (
            select p.first_id from memdb.postings p
            where p.scope = _blocks_holding.scope and p.term = t.term and p.first_id <= c.card_id and c.card_id = any (p.card_ids)
            order by p.first_id desc limit 1
        ) p
        group by t.term, p.first_id
    ) wanted,
    lateral (
        select row(p.*)::memdb.postings from memdb.postings p
        where p.scope = _blocks_holding.scope and p.term = wanted.term and p.first_id = wanted.first_id limit 1
    ) p (block);
end
$$;
