-- Reads the shortlist more closely. Evidence is how well a card, by itself, answers the question: unlike merit, it compares
-- across questions and scopes. With reorders, the same signals also settle the order of the first sixteen.
create or replace function memdb._with_evidence(
    visibility memdb._visibility, question memdb._question, shortlist memdb._ranked[], matches memdb._match[], reorders boolean
) returns memdb._ranked[]
language plpgsql stable as $$
declare
    _parts constant memdb._query_part[] := question.parts;
    _shares constant double precision[] := question.shares;
    _card_ids constant bigint[] := array(select r.card_id from unnest(shortlist) r);
    _is_cyrillic constant boolean := question.text ~ '[А-я]';
    _asks_of_self constant boolean := 'first_person' = any (question.cues);
    _chat_share constant real := shortlist[1].signals[cardinality(shortlist[1].signals)];
    _asked record;
begin
    select count(*) filter (where p.role = 'name') as names,
           count(*) filter (where p.role = 'name' and p.channel = 'substring') as identifiers,
           coalesce(array_agg(p.pattern) && memdb._relation_terms(), false) as has_relation
    into _asked from unnest(_parts) p;

    return array(
        with held as materialized (
            select m.card_id, m.part, m.held * _shares[m.part] as share, _parts[m.part].pattern, _parts[m.part].role, _parts[m.part].channel
            from unnest(matches) m where m.card_id = any (_card_ids) and _shares[m.part] > 0 and m.held > 0
        ), measured as materialized (
            select r.card_id, r.ordinality as place, r.similarity, h.*, t.normalized, t.cues, t.speaker, t.subject,
                   t.terms collate "default" && memdb._relation_terms() as has_relation,
                   coalesce(greatest(r.similarity, (question.sentence_similarities ->> r.card_id::text)::float), 1.3 * h.coverage) as meaning,
                   -- An insight says one thing several times, so it is no passage.
                   case when t.thread is not null or 'learned' = any (t.cues) or t.length <= 80 or question.sentence_similarities ? r.card_id::text
                        or (memdb._card(visibility.scope, r.card_id)).kind = 'insight'
                       then 0 else least((t.length - 80) / 120::float, 1) end as passage,
                   (t.thread is null and 'learned' <> all (t.cues) and t.length <= 2000)::integer as is_note
            from unnest(shortlist) with ordinality r,
            lateral (select * from memdb.texts t where t.scope = visibility.scope and t.card_id = r.card_id limit 1) t,
            lateral (
                select least(coalesce(sum(share), 0), 1) as coverage, array_agg(part) as parts, array_agg(share) as shares,
                       array_agg(pattern) as patterns, (count(*) filter (where role = 'name') < _asked.names)::integer as lacks_name,
                       count(*) filter (where role = 'name' and channel = 'substring') as identifiers
                from held where held.card_id = r.card_id
            ) h
        ), framed as materialized (
            select m.*, m.is_note * (1 - m.passage) as statement,
                   m.is_note = 1 and m.coverage < 0.999 and cardinality(m.parts) >= 2 and _asked.names = 0 and (
                       -- Cards with one subject may be versions of the answer, unless another card opens with the missing word.
                       select count(distinct o.subject) filter (where o.coverage = m.coverage) >= 3
                           or count(*) filter (where o.coverage = m.coverage) >= 3
                              and bool_or(o.subject = any (o.patterns) and o.subject <> all (m.patterns))
                       from measured o where o.place <= 10
                   ) as only_frame
            from measured m
        ), theirs as materialized (
            select o.place, o.meaning, h.* from measured o, unnest(o.parts, o.shares) h (part, share) where o.place <= 16 and o.meaning > 0
        ), weighed as materialized (
            select m.place, m.coverage, m.meaning, array[  -- in the order of memdb._signal_weights
                m.meaning,
                m.coverage,
                (1 - a.differs) * m.lacks_name,
                (m.identifiers > 0 and m.identifiers = _asked.identifiers and m.lacks_name = 0)::integer * m.coverage,
                a.differs * coalesce(m.similarity, 0),
                a.differs * m.passage,
                (1 - a.differs) * m.statement * m.lacks_name,
                case when a.differs = 1 or m.statement = 0 or f.is_subject or m.coverage >= 0.999 then 0 else m.statement * least(8 * coalesce((
                    select t.meaning * sum(greatest(t.share - coalesce(m.shares[array_position(m.parts, t.part)], 0), 0))
                    from theirs t group by t.place, t.meaning
                    order by 1 desc offset 1 limit 1  -- One such card may be chance; two show the scope's wording.
                ), 0), 1) end,
                m.statement * coalesce(m.only_frame, false)::integer,
                m.statement * f.is_subject::integer,
                m.passage,
                m.passage * m.meaning,
                m.passage * m.coverage,
                m.passage * s.coverage,
                (_asks_of_self and m.cues && '{first_person,learned}' and m.similarity is not null)::integer * (1 - m.coverage),
                coalesce(m.speaker = 'user' and _asked.names = 0 and m.similarity is not null, false)::integer * (1 - m.coverage),
                m.statement * (m.has_relation <> _asked.has_relation and _asked.names = 0)::integer,
                1
            ]::real[] as signals
            from framed m,
            lateral (select (m.similarity is not null and m.coverage = 0 and _is_cyrillic <> (m.normalized ~ '[а-я]'))::integer offset 0) a (differs),
            lateral (
                select coalesce(m.subject = any (m.patterns) and m.only_frame is not true
                    and exists (select from framed o where o.only_frame and m.subject <> all (o.patterns)), false) offset 0
            ) f (is_subject),
            lateral (
                select case when m.passage = 0 or coalesce(cardinality(m.parts), 0) < 2 then m.coverage
                    else memdb._best_sentence_coverage(m.normalized, m.patterns, m.shares) end offset 0
            ) s (coverage)
        )
        select row(
            r.card_id, s.merit, r.vector_rank, r.text_rank, r.substring_rank, r.similarity, w.coverage,
            case when _shares is null then w.meaning else round(1e6 * memdb._weighted_sum(w.signals, 'hit', 'evidence')) / 1e6 end, w.signals
        )::memdb._ranked
        from weighed w, unnest(shortlist[w.place:w.place]) r,
        lateral (select r.merit + case when reorders then round(1e4 * (
            memdb._weighted_sum(w.signals, 'hit', 'rank') * (1 - _chat_share) + memdb._weighted_sum(w.signals, 'hit', 'rank_in_chat') * _chat_share
        )) / 1e4 else 0 end) s (merit)
        order by greatest(w.place, 16), s.merit desc, r.card_id desc
    );
end
$$;
