-- Fuses the channels' candidates by reciprocal rank, adds their neighbours in a thread, and keeps the best by the weighted
-- sum of their signals. In a conversation, the words that match are often in one turn and the answer in the next.
create or replace function memdb._rank_candidates(
    visibility memdb._visibility, question memdb._question, candidates memdb._candidate[], wanted integer
) returns memdb._ranked[]
language plpgsql stable as $$
declare
    _terms constant text[] := array(select unnest(p.pattern || p.variants) from unnest(question.parts) p where p.channel = 'text');
    _all_words constant double precision := (select nullif(sum(p.weight), 0) from unnest(question.parts) p where p.channel = 'text');
    _needles constant double precision := (
        select max(case when p.role = 'hint' then 0.15 else 1::float end) from unnest(question.parts) p where p.channel = 'substring');
    _asks_when constant boolean := 'when' = any (question.cues);
    _asks_assistant constant boolean := 'second_person' = any (question.cues);
    _asks_of_self constant boolean := 'first_person' = any (question.cues) and not _asks_assistant;
    _asks_of_now constant boolean := question.period is null and 'past' <> all (question.cues);
    -- From 1 for a day to 0 for a year or more.
    _brevity constant double precision := greatest(0, 1 - ln(greatest(least(
        (date_part('epoch', upper(question.period)) - date_part('epoch', lower(question.period))) / 86400, 400), 1)) / ln(400));
    _has_learned constant boolean := memdb._has_learned(visibility);
    _nearest double precision;
    _farthest double precision;
begin
    select max(c.score), min(c.score) - 0.03 into _nearest, _farthest
    from (select c.score from unnest(candidates) c where c.channel = 'vector' order by c.score desc limit 50) c;

    return array(
        with fused as materialized (
            select card_id,
                   sum(case channel when 'vector' then 0.35 when 'text' then 0.65 when 'substring' then _needles else 0.1 end
                       * 11 / (10 + rank)) as fused,
                   min(rank) filter (where channel = 'vector') as vector_rank,
                   min(rank) filter (where channel = 'text') as text_rank,
                   min(rank) filter (where channel = 'substring') as substring_rank,
                   max(score) filter (where channel = 'vector') as similarity,
                   max(score) filter (where channel = 'text') as bm25
            from (select *, rank() over (partition by channel collate "C" order by score desc)::integer from unnest(candidates)) c
            group by card_id
        ), near as materialized (
            select * from memdb._neighbours(visibility, array(
                select f.card_id from fused f where visibility.has_threads and least(f.vector_rank, f.text_rank, f.substring_rank) <= 15
                order by f.fused desc, f.card_id desc limit 30
            ), 2)
        ), taught as materialized (
            select * from memdb._facts_of_turns(visibility, array(select f.card_id from fused f union select n.card_id from near n))
            where _has_learned
        ), described as materialized (
            select card_id, f.fused, f.vector_rank, f.text_rank, f.substring_rank, t.*,
                   coalesce(f.bm25 / memdb._timeliness(t.valid_from, question.favoured), 0) as bm25,
                   coalesce(f.similarity, (
                       select -(v.embedding <#> question.unit) from memdb.vectors v
                       where question.unit is not null and v.scope = visibility.scope and v.card_id = coalesce(f.card_id, n.card_id)
                         and v.known_from <= visibility.max_event_id
                   )) as similarity
            from fused f full join (select n.card_id from near n union select t.version_id from taught t where t.version_id > 0) n using (card_id),
            lateral (
                select t.valid_from, t.length, t.wording, t.thread, t.speaker, t.cues from memdb.texts t
                where t.scope = visibility.scope and t.card_id = coalesce(f.card_id, n.card_id) limit 1
            ) t
        ), matched as materialized (
            -- Each as a share of the best, since models differ in what a cosine means, and squared, so that one strong
            -- match outweighs a run of weak ones.
            select d.*, coalesce((d.bm25 / nullif(max(d.bm25) over (), 0)) ^ 2, 0) as words,
                   coalesce((greatest(d.similarity - _farthest, 0) / (_nearest - _farthest)) ^ 2, 0) as meaning,
                   avg(coalesce(d.speaker in ('user', 'assistant', 'tool'), false)::integer::float) over () as chat_share
            from described d
        ), lent as (
            select n.card_id, sum(m.words) as words, sum(m.meaning) as meaning,
                   sum(m.words + m.meaning) filter (where n.distance = 1 and 'asks' = any (m.cues)) as question,
                   sum(m.meaning) filter (where n.distance = -1 and m.speaker = 'assistant') as echo
            from near n join matched m on m.card_id = n.centre_id
            group by n.card_id
        ), by_source as (
            -- A fact is found through the turns of all its versions, and through the replies to them.
            select t.version_id as card_id, max(m.words) as words, max(m.meaning) as meaning, max(l.echo) as echo
            from taught t join matched m on m.card_id = t.turn_id left join lent l on l.card_id = t.turn_id
            group by t.version_id
        ), by_facts as (
            select t.turn_id as card_id, max(m.meaning + m.words) filter (where t.version_id = t.fact_id) as match,
                   avg((t.version_id is distinct from t.fact_id)::integer) as outdated
            from taught t left join matched m on m.card_id = t.version_id
            group by t.turn_id
        ), named as materialized (
            select speaker from (select distinct d.speaker from described d where d.speaker is not null) speakers
            where memdb._term_array(speaker) collate "default" && _terms
        ), weighed as materialized (
            select m.card_id, m.vector_rank, m.text_rank, m.substring_rank, m.similarity, m.valid_from, m.wording, m.bm25, m.words,
                   case when question.unit is null then 0 else m.chat_share end as chat_share,
                   array[  -- in the order of memdb._signal_weights
                       coalesce(m.fused, 0),
                       coalesce(m.substring_rank = 1 and _needles = 1, false)::integer,
                       m.words,
                       m.meaning,
                       coalesce(least(m.bm25 / _all_words, 1), 0),
                       m.words * coalesce(least(max(m.bm25) over () / _all_words, 1), 0),
                       coalesce(m.similarity - _nearest, _farthest - _nearest, 0),
                       coalesce(l.question, 0),
                       coalesce(l.words, 0),
                       coalesce(l.meaning, 0),
                       coalesce(l.echo, 0),
                       s.is_turn * max(m.words) over (partition by m.thread),
                       s.is_turn,
                       s.is_turn * ln(least(m.length + 1, 300) / 150::float),
                       s.is_turn * ('asks' = any (m.cues))::integer,
                       s.is_turn * (_asks_when and 'time' = any (m.cues))::integer,
                       coalesce(m.speaker in (select speaker from named), false)::integer,
                       s.is_assistant * (not _asks_assistant)::integer,
                       s.is_assistant * _asks_of_self::integer,
                       s.is_assistant * m.words * m.meaning,
                       ('tentative' = any (m.cues))::integer,
                       ('change' = any (m.cues))::integer * m.meaning,
                       s.is_turn * _asks_of_now::integer * percent_rank() over (order by m.valid_from),
                       s.is_learned,
                       s.is_learned * m.meaning,
                       coalesce(source.meaning, 0),
                       coalesce(source.words, 0),
                       coalesce(source.echo, 0),
                       coalesce(facts.match, 0),
                       coalesce(facts.outdated, 0),
                       s.in_period * s.is_turn,
                       s.in_period * _brevity * (0.5 + m.words + m.meaning)
                   ]::real[] as signals
            from matched m left join lent l using (card_id) left join by_source source using (card_id) left join by_facts facts using (card_id),
            lateral (
                select (m.thread is not null)::integer, coalesce(m.speaker in ('assistant', 'tool'), false)::integer,
                       ('learned' = any (m.cues))::integer,
                       -- In the days after the period, "yesterday" and the like show that a card tells of it.
                       case when m.valid_from <@ question.period or m.valid_from <@ question.favoured and 'time' = any (m.cues) then 1
                            when m.valid_from <@ question.favoured and m.thread is not null then 0.5 else 0::float end
            ) s (is_turn, is_assistant, is_learned, in_period)
        ), summed as (
            select w.*, memdb._weighted_sum(w.signals, 'candidate', 'rank') * (1 - w.chat_share)
                      + memdb._weighted_sum(w.signals, 'candidate', 'rank_in_chat') * w.chat_share as merit,
                   row_number() over (
                       partition by w.wording, w.bm25, w.substring_rank, w.valid_from <@ question.favoured
                       order by w.valid_from > visibility.earlier, w.valid_from desc, w.card_id desc
                   ) as copy
            from weighed w
        )
        select row(card_id, merit, vector_rank, text_rank, substring_rank, similarity, null, null, signals || chat_share::real)::memdb._ranked
        from (
            -- After three copies of a note, the others yield to any card that is a fair match.
            select s.card_id, s.vector_rank, s.text_rank, s.substring_rank, s.similarity, s.signals, s.chat_share,
                   round(1e4 * least(s.merit, case when s.copy > 3 then least(
                       0.25 * max(s.merit) over (), min(s.merit) filter (where s.copy <= 3 and s.words >= 0.25) over ()
                   ) - 1 + s.merit / 100 end)) / 1e4 as merit
            from summed s
        ) s
        order by merit desc, card_id desc limit wanted
    );
end
$$;

-- A channel that is asked for alone keeps its own order.
create or replace function memdb._in_channel_order(
    visibility memdb._visibility, question memdb._question, candidates memdb._candidate[], wanted integer
) returns memdb._ranked[]
language plpgsql stable as $$
begin
    return array(
        select row(
            card_id, 5 * ln(11.0 / (10 + rank)), case when channel = 'vector' then rank end, case when channel = 'text' then rank end,
            case when channel = 'substring' then rank end, similarity, 0, coalesce(similarity, 0), null
        )::memdb._ranked
        from (
            select c.*, rank() over (order by c.score desc)::integer, case
                when c.channel = 'vector' then c.score else (
                    select -(v.embedding <#> question.unit) from memdb.vectors v
                    where v.scope = visibility.scope and v.card_id = c.card_id and v.known_from <= visibility.max_event_id
                )
            end as similarity
            from unnest(candidates) c
            order by c.score desc, c.card_id desc limit wanted
        ) c
    );
end
$$;
