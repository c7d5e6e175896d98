-- In a conversation the words that match are often in the question, and the answer in the next turn.
-- So each channel's best matches lend part of their score to their neighbours. Scores are squared first,
-- so that one strong match outweighs a run of weak ones.
create or replace function memdb._share_with_neighbours(visibility memdb._visibility, candidates memdb._candidate[]) returns memdb._candidate[]
language plpgsql stable as $$
begin
    return array(
        with scaled as (
            select channel, card_id, (score / first_value(score) over best_first) ^ 2 as score,
                   row_number() over best_first as place
            from unnest(candidates)
            window best_first as (partition by channel collate "C" order by score desc, card_id desc rows unbounded preceding)
        )
        select row(channel, card_id, memdb._rounded(sum(score)))::memdb._candidate
        from (
            select channel, card_id, score from scaled
            union all
            select s.channel, n.card_id, s.score * case n.distance
                when 1 then case when n.centre_asks then 0.8 else 0.4::float end
                when -2 then 0.2
                else 0.3
            end
            from scaled s
            join memdb._neighbours(visibility, array(select card_id from scaled where place <= 25), 2) n on n.centre_id = s.card_id
        ) pooled
        group by channel, card_id
    );
end
$$;

-- Favours turns that say more and ask nothing, of a speaker whom the query names, in a thread with a good match.
create or replace function memdb._weigh_turns(visibility memdb._visibility, parts memdb._query_part[], candidates memdb._candidate[])
returns memdb._candidate[]
language plpgsql stable as $$
declare
    _terms constant text[] := array(select c.pattern from unnest(parts) c where c.channel = 'text');
    _card_ids constant bigint[] := array(select distinct c.card_id from unnest(candidates) c);
begin
    return array(
        with turns as materialized (
            select c.id as card_id, c.thread, c.metadata ->> 'speaker' as speaker,
                   least(length(c.text), 300)::float ^ 0.3 / 150::float ^ 0.3
                       * case when strpos(c.text, '?') > 0 then 0.8 else 1::float end as substance
            from unnest(_card_ids) given (id),
            lateral (select * from memdb.cards c where c.scope = visibility.scope and c.id = given.id limit 1) c
            where c.thread is not null
        ), named as materialized (
            select speaker from (select distinct speaker from turns offset 0) speakers
            where exists (select from memdb._terms(memdb._normalize(speaker)) t where t.term = any (_terms))
        )
        select row(c.channel, c.card_id, case when t.card_id is null then c.score else
            (c.score + 0.1 * max(c.score) over (partition by t.thread collate "C", c.channel collate "C")) * t.substance
                * case when t.speaker in (select speaker from named) then 1.2 else 1::float end
        end)::memdb._candidate
        from unnest(candidates) c left join turns t using (card_id)
    );
end
$$;
