-- Fuses the channels' candidates by reciprocal rank, adds their neighbours in a thread, and keeps the best by the weighted
-- sum of their signals. In a conversation, the words that match are often in one turn and the answer in the next.
create or replace function memdb._rank_candidates(
    visibility memdb._visibility, question memdb._question, candidates memdb._candidate[], wanted integer
) returns memdb._ranked[]
language plpgsql stable as $$
declare
    _asks_when constant boolean := 'when' = any (question.cues);
    _asks_assistant constant boolean := 'second_person' = any (question.cues);
    _asks_of_self constant boolean := 'first_person' = any (question.cues) and not _asks_assistant;
    _asks_of_now constant boolean := question.period is null and 'past' <> all (question.cues);
    _brevity constant double precision := case when question.period is null then 0 else memdb._brevity(question.period) end;
    _part memdb._query_part;
    _terms text[] := '{}';
    _all_words double precision;
    _needles double precision;
    _nearest double precision;
    _farthest double precision;
    _best_words double precision;
    _ranked memdb._ranked[];
    _may_have_copies boolean;
begin
    foreach _part in array question.parts loop
        if _part.channel = 'text' then
            _terms := _terms || _part.pattern || _part.variants;
            _all_words := nullif(coalesce(_all_words, 0) + _part.weight, 0);
        else
            _needles := greatest(_needles, case when _part.role = 'hint' then 0.15 else 1::float end);
        end if;
    end loop;
    select max(c.score) filter (where c.channel = 'vector'), min(c.score) filter (where c.channel = 'vector' and c.rank <= 50) - 0.03,
           max(c.match) filter (where c.channel = 'text')
    into _nearest, _farthest, _best_words from unnest(candidates) c;

    with fused as materialized (
        select card_id,
               sum(case channel when 'vector' then 0.35 when 'text' then 0.65 else _needles end * 11 / (10 + rank)) as fused,
               min(rank) filter (where channel = 'vector') as vector_rank,
               min(rank) filter (where channel = 'text') as text_rank,
               min(rank) filter (where channel = 'substring') as substring_rank,
               max(score) filter (where channel = 'vector') as similarity,
               max(match) filter (where channel = 'text') as bm25
        from unnest(candidates)
        group by card_id
    ), near as materialized (
        select * from memdb._neighbours(visibility, array(
            select f.card_id from fused f where least(f.vector_rank, f.text_rank, f.substring_rank) <= 15
            order by f.fused desc, f.card_id desc limit 10
        ), 2)
        where visibility.has_threads
    ), taught as materialized (
        select * from memdb._facts_of_turns(visibility, array(select f.card_id from fused f union select n.card_id from near n))
        where visibility.has_learned
    ), matched as materialized (
        -- Each as a share of the best, since models differ in what a cosine means, and squared, so that one strong
        -- match outweighs a run of weak ones.
        select d.*, coalesce((d.bm25 / _best_words) ^ 2, 0) as words,
               coalesce((greatest(d.similarity - _farthest, 0) / (_nearest - _farthest)) ^ 2, 0) as meaning
        from (
            select card_id, f.fused, coalesce(f.bm25, 0) as bm25, coalesce(f.similarity, (
                       select -(v.embedding <#> question.unit) from memdb.vectors v
                       where question.unit is not null and v.scope = visibility.scope and v.card_id = coalesce(f.card_id, n.card_id)
                         and v.known_from <= visibility.max_event_id
                   )) as similarity,
                   f.vector_rank, f.text_rank, f.substring_rank, t.*
            from fused f
            full join (select n.card_id from near n union select t.version_id from taught t where t.version_id > 0) n using (card_id),
            lateral (
                select t.valid_from, t.length, t.wording, (t.thread is not null)::integer as is_turn,
                       coalesce(t.speaker in ('assistant', 'tool'), false)::integer as is_assistant,
                       t.asks::integer, t.tells_time::integer, t.is_tentative::integer, t.tells_change::integer, t.is_learned::integer,
                       t.speaker, t.thread
                from memdb.texts t where t.scope = visibility.scope and t.card_id = coalesce(f.card_id, n.card_id) limit 1
            ) t
            offset 0
        ) d
    ), overall as materialized (
        select o.*, array(select s from unnest(o.speakers) s where memdb._term_array(s) collate "default" && _terms) as named
        from (
            select case when question.unit is null then 0 else count(*) filter (where m.is_assistant = 1 or m.speaker = 'user') end
                       / greatest(count(*), 1)::real as chat_share,
                   array_agg(distinct m.speaker) filter (where m.speaker is not null) as speakers,
                   array_agg(m.valid_from order by m.valid_from) filter (where _asks_of_now and visibility.has_threads) as times,
                   count(*) - count(distinct m.wording) >= 3 as may_have_copies
            from matched m
        ) o
    ), lent as materialized (
        select n.card_id, sum(m.words) as words, sum(m.meaning) as meaning,
               sum(m.words + m.meaning) filter (where n.distance = 1 and m.asks = 1) as question,
               sum(m.meaning) filter (where n.distance = -1 and m.speaker = 'assistant') as echo
        from near n join matched m on m.card_id = n.centre_id
        group by n.card_id
    ), learned as (
        select card_id, max(words) as words, max(meaning) as meaning, max(echo) as echo, max(match) as match, avg(outdated) as outdated
        from (
            -- A fact is found through the turns of all its versions, and through the replies to them.
            select t.version_id, m.words, m.meaning, l.echo, null::float, null::float
            from taught t join matched m on m.card_id = t.turn_id left join lent l on l.card_id = t.turn_id
            union all
            select t.turn_id, null, null, null, case when t.version_id = t.fact_id then m.meaning + m.words end,
                   (t.version_id is distinct from t.fact_id)::integer
            from taught t left join matched m on m.card_id = t.version_id
        ) links (card_id, words, meaning, echo, match, outdated)
        where visibility.has_learned
        group by card_id
    ), weighed as (
        select m.card_id, m.vector_rank, m.text_rank, m.substring_rank, m.similarity, o.chat_share,
               array[  -- in the order of memdb._signal_weights
                   coalesce(m.fused, 0),
                   coalesce(m.substring_rank = 1 and _needles = 1, false)::integer,
                   m.words,
                   m.meaning,
                   coalesce(least(m.bm25 / _all_words, 1), 0),
                   m.words * coalesce(least(_best_words / _all_words, 1), 0),
                   coalesce(m.similarity - _nearest, _farthest - _nearest, 0),
                   coalesce(l.question, 0),
                   coalesce(l.words, 0),
                   coalesce(l.meaning, 0),
                   coalesce(l.echo, 0),
                   coalesce(thread.words, 0),
                   m.is_turn,
                   m.is_turn * ln(least(m.length + 1, 300) / 150::float),
                   m.is_turn * m.asks,
                   m.is_turn * _asks_when::integer * m.tells_time,
                   coalesce(m.speaker = any (o.named), false)::integer,
                   m.is_assistant * (not _asks_assistant)::integer,
                   m.is_assistant * _asks_of_self::integer,
                   m.is_assistant * m.words * m.meaning,
                   m.is_tentative,
                   m.tells_change * m.meaning,
                   m.is_turn * coalesce(width_bucket(m.valid_from - interval '1 us', o.times) / greatest(cardinality(o.times) - 1, 1::float), 0),
                   m.is_learned,
                   m.is_learned * m.meaning,
                   coalesce(learned.meaning, 0),
                   coalesce(learned.words, 0),
                   coalesce(learned.echo, 0),
                   coalesce(learned.match, 0),
                   coalesce(learned.outdated, 0),
                   p.in_period * m.is_turn,
                   p.in_period * _brevity * (0.5 + m.words + m.meaning)
               ]::real[] as signals
        from overall o, matched m left join lent l using (card_id) left join learned using (card_id)
        left join (select m.thread, max(m.words) as words from matched m where m.words > 0 group by m.thread) thread using (thread),
        lateral (
            -- In the days after the period, "yesterday" and the like show that a card tells of it.
            select case when (m.valid_from <@ question.favoured) is not true then 0
                        when m.valid_from <@ question.period or m.tells_time = 1 then 1 else 0.5::float * m.is_turn end
        ) p (in_period)
        offset 0
    )
    select array(
        select row(card_id, merit, vector_rank, text_rank, substring_rank, similarity, null, null, signals || chat_share::real)::memdb._ranked
        from (
            select w.*, memdb._blended_sum(w.signals, 'candidate', w.chat_share) as merit from weighed w
            order by merit desc, card_id desc limit (select case when not o.may_have_copies then wanted end from overall o)
        ) best
    ), (select o.may_have_copies from overall o)
    into _ranked, _may_have_copies;
    return case when _may_have_copies then memdb._with_copies_last(visibility, question, _ranked, wanted) else _ranked end;
end
$$;

-- From 1 for a day to 0 for a year or more.
create or replace function memdb._brevity(period tstzrange) returns double precision
language plpgsql stable as $$
declare
    _days constant double precision := (date_part('epoch', upper(period)) - date_part('epoch', lower(period))) / 86400;
begin
    return 1 - ln(greatest(least(_days, 400), 1)) / ln(400);
end
$$;
