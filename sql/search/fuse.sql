-- Ranks each channel's candidates, and merges the ranks: weighted reciprocal rank fusion.
create or replace function memdb._fuse(lens memdb._lens, clues memdb._clue[], candidates memdb._candidate[], k integer)
returns table (card_id bigint, score double precision, vector_rank integer, text_rank integer, substring_rank integer)
language plpgsql stable as $$
#variable_conflict use_column
declare
    _terms constant text[] := array(select c.pattern from unnest(clues) c where c.channel = 'text');
    -- A card that holds the identifier asked for has to beat the favourite of both other channels.
    _substring_weight constant double precision := case
        when exists (select from unnest(clues) c where c.channel = 'substring' and c.role <> 'hint') then 1 else 0.15
    end;
begin
    return query
    with turns as materialized (
        select c.* from (select distinct card_id from unnest(candidates)) found,
        lateral (
            select c.id as card_id, c.thread, c.metadata ->> 'speaker' as speaker,
                   -- A turn that says more, and asks nothing, is likelier to hold an answer.
                   least(length(c.text), 300)::double precision ^ 0.3 / 150::double precision ^ 0.3
                       * case when strpos(c.text, '?') > 0 then 0.8 else 1 end as substance
            from memdb.cards c
            where c.scope = lens.scope and c.id = found.card_id and c.thread is not null limit 1
        ) c
    ), named as materialized (
        select speaker from (select distinct speaker from turns) speakers
        where exists (select from memdb._terms(memdb._fold(speaker)) t where t.term = any (_terms))
    ), adjusted as (
        select c.channel, c.card_id, case when t.card_id is null or c.channel = 'substring' then c.score else
            (c.score + 0.1 * max(c.score) over (partition by c.channel, t.thread collate "C")) * t.substance
                * case when t.speaker in (select speaker from named) then 1.2 else 1 end
        end as score
        from unnest(candidates) c left join turns t using (card_id)
    ), ranked as (
        select channel, card_id, rank() over (partition by channel order by score desc)::integer as rank
        from adjusted
    )
    select card_id,
           round(1e12 * sum(
               case channel when 'vector' then 0.35 when 'text' then 0.65 else _substring_weight end / (10 + rank)
           )) / 1e12,
           min(rank) filter (where channel = 'vector'),
           min(rank) filter (where channel = 'text'),
           min(rank) filter (where channel = 'substring')
    from ranked
    group by card_id
    order by 2 desc, card_id desc limit k;
end
$$;
