-- Ranks each channel's candidates, and merges the ranks by weighted reciprocal rank fusion into the k best hits.
-- Their evidence is only their similarity so far, and their strength that of a scope that was never tended.
create or replace function memdb._fuse(
    visibility memdb._visibility, parts memdb._query_part[], unit halfvec,
    candidates memdb._candidate[], by_substring memdb._candidate[], k integer
) returns memdb.hit[]
language plpgsql stable as $$
declare
    _half_life constant double precision := memdb._half_life(memdb._default_settings());
begin
    if visibility.has_threads then
        candidates := memdb._weigh_turns(visibility, parts, memdb._share_with_neighbours(visibility, candidates));
    end if;
    return array(
        select row(
            c.id, c.scope, c.key, c.text, c.value, c.valid_from, c.valid_until, c.recorded_at,
            c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources,
            f.score, f.vector_rank, f.text_rank, f.substring_rank, v.similarity, 0, coalesce(v.similarity, 0), true,
            memdb._strength(c.importance, memdb._half_lives(visibility.as_of - c.valid_from, c.metadata, _half_life), 0), 0, 0
        )::memdb.hit
        from (
            select card_id,
                   round(1e12 * sum(case channel when 'vector' then 0.35 when 'text' then 0.65 else (
                       -- A card that holds the identifier asked for has to beat the favourite of both other channels.
                       select max(case when c.role = 'hint' then 0.15 else 1::float end) from unnest(parts) c
                       where c.channel = 'substring'
                   ) end / (10 + rank))) / 1e12 as score,
                   min(rank) filter (where channel = 'vector') as vector_rank,
                   min(rank) filter (where channel = 'text') as text_rank,
                   min(rank) filter (where channel = 'substring') as substring_rank
            from (
                select channel, card_id, rank() over (partition by channel collate "C" order by score desc)::integer as rank
                from unnest(candidates || by_substring)
            ) ranked
            group by card_id
            order by score desc, card_id desc limit k
        ) f
        cross join lateral (select * from memdb.cards c where c.scope = visibility.scope and c.id = f.card_id limit 1) c
        left join lateral (
            select greatest(least(-(v.embedding <#> unit), 1), -1) as similarity from memdb.vectors v
            where unit is not null and v.scope = visibility.scope and v.card_id = f.card_id and v.known_from <= visibility.max_event_id
            limit 1
        ) v on true
        order by f.score desc, f.card_id desc
    );
end
$$;
