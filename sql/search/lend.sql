-- In a conversation the words that match are often in the question, and the answer in the next turn.
-- So each channel's best matches lend part of their score to their neighbours. Scores are squared first,
-- so that one strong match outweighs a run of weak ones.
create or replace function memdb._lend(lens memdb._lens, candidates memdb._candidate[]) returns memdb._candidate[]
language plpgsql stable as $$
begin
    return array(
        with scaled as (
            select channel, card_id, (score / first_value(score) over best_first) ^ 2 as score,
                   row_number() over best_first as place
            from unnest(candidates)
            window best_first as (partition by channel order by score desc, card_id desc)
        ), loans as materialized (
            select c.id as lender, n.card_id, case n.distance
                when 1 then case when strpos(c.text, '?') > 0 then 0.8 else 0.4 end
                when -2 then 0.2
                else 0.3
            end::double precision as share
            from (select distinct card_id from scaled where place <= 25 and channel <> 'substring') s,
            lateral (
                select c.id, c.text, c.thread, c.valid_from from memdb.cards c
                where c.scope = lens.scope and c.id = s.card_id and c.thread is not null limit 1
            ) c,
            memdb._neighbours(lens, c.thread, c.valid_from, c.id, 2) n
        )
        select row(channel, card_id, round(1e9 * sum(score)) / 1e9)::memdb._candidate
        from (
            select channel, card_id, score from scaled
            union all
            select s.channel, l.card_id, s.score * l.share
            from scaled s join loans l on l.lender = s.card_id
            where s.channel <> 'substring'
        ) pooled
        group by channel, card_id
    );
end
$$;
