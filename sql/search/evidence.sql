-- Reads the shortlist more closely. Evidence is how well a card, by itself, answers the question: unlike merit, it compares
-- across questions and scopes. With reorders, the same signals also settle the order of the first sixteen.
create or replace function memdb._with_evidence(
    visibility memdb._visibility, question memdb._question, inout shortlist memdb._ranked[], needle_matches memdb._match[],
    reorders boolean, out examined memdb._examined[]
)
language plpgsql stable as $$
declare
    _parts constant memdb._query_part[] := question.parts;
    _shares constant double precision[] := question.shares;
    _is_cyrillic constant boolean := question.text ~ '[А-я]';
    _asks_of_self constant boolean := 'first_person' = any (question.cues);
    _chat_share constant real := shortlist[1].signals[cardinality(shortlist[1].signals)];
    _needles constant jsonb := case when needle_matches <> '{}' then memdb._needles_held(needle_matches, shortlist) else '{}' end;
    _asked record;
    _has_statements boolean;
begin
    select count(*) filter (where p.role = 'name') as names,
           count(*) filter (where p.role = 'name' and p.channel = 'substring') as identifiers,
           coalesce(array_agg(p.pattern) && memdb._relation_terms(), false) as has_relation
    into _asked from unnest(_parts) p;

    select array_agg(row(
               r.card_id, r.merit, r.vector_rank, r.text_rank, r.substring_rank, r.similarity, h.coverage, null,
               array[  -- in the order of memdb._signal_weights
                   m.meaning,
                   h.coverage,
                   (1 - m.differs) * m.lacks_name,
                   (h.identifiers > 0 and h.identifiers = _asked.identifiers and m.lacks_name = 0)::integer * h.coverage,
                   m.differs * coalesce(r.similarity, 0),
                   m.differs * t.passage,
                   (1 - m.differs) * m.statement * m.lacks_name,
                   0, 0, 0,  -- memdb._with_statement_signals
                   t.passage,
                   t.passage * m.meaning,
                   t.passage * h.coverage,
                   t.passage * case when t.passage = 0 or cardinality(h.parts) < 2 then h.coverage
                       else memdb._best_sentence_coverage(t.normalized, _parts, h.shares) end,
                   (_asks_of_self and t.is_personal and r.similarity is not null)::integer * (1 - h.coverage),
                   coalesce(t.speaker = 'user' and _asked.names = 0 and r.similarity is not null, false)::integer * (1 - h.coverage),
                   m.statement * (t.has_relation <> _asked.has_relation and _asked.names = 0)::integer,
                   1
               ]::real[]
           )::memdb._ranked order by r.ordinality),
           array_agg(row(
               r.ordinality, r.card_id, t.subject, t.is_note, m.statement, m.differs = 1, m.meaning, h.coverage, h.shares, h.parts, h.names
           )::memdb._examined),
           bool_or(t.is_note and h.coverage < 0.999)
    into shortlist, examined, _has_statements
    from unnest(shortlist) with ordinality r,
    lateral (
        select t.normalized, t.terms, t.speaker, t.subject, t.relations is not null as has_relation, t.speaks_of_self or t.is_learned as is_personal,
               t.thread is null and not t.is_learned and t.length <= 2000 as is_note,
               -- An insight says one thing several times, so it is no passage.
               case when t.thread is not null or t.is_learned or t.is_insight or t.length <= 80 or question.sentence_similarities ? r.card_id::text
                   then 0 else least((t.length - 80) / 120::float, 1) end as passage
        from memdb.texts t where t.scope = visibility.scope and t.card_id = r.card_id limit 1
    ) t,
    lateral (
        select least(coalesce(sum(p.share), 0), 1) as coverage, array_agg(p.share) as shares,
               coalesce(array_agg(p.place) filter (where p.share > 0), '{}') as parts,
               coalesce(array_agg(p.place) filter (where p.share > 0 and p.is_name), '{}') as names,
               count(*) filter (where p.share > 0 and p.is_name and p.is_needle) as identifiers
        from (
            select p.ordinality::integer as place, p.role = 'name' as is_name, p.channel = 'substring' as is_needle, case
                when _shares[p.ordinality] = 0 then 0
                when p.channel = 'substring' then (_needles ? (r.card_id || ' ' || p.ordinality))::integer
                when p.pattern = any (t.terms) then 1
                when p.forms && t.terms then memdb._held_in_other_form(visibility, _parts[p.ordinality], r.card_id, t.terms)
                else 0
            end * _shares[p.ordinality] as share
            from unnest(_parts) with ordinality p offset 0
        ) p
    ) h,
    lateral (
        select coalesce(greatest(r.similarity, (question.sentence_similarities ->> r.card_id::text)::float), 1.3 * h.coverage),
               t.is_note::integer * (1 - t.passage),
               (r.similarity is not null and h.coverage < 0.5 and _is_cyrillic <> (t.normalized ~ '[а-я]'))::integer,
               (cardinality(h.names) < _asked.names)::integer
        offset 0
    ) m (meaning, statement, differs, lacks_name);

    if _has_statements and _shares is not null then
        shortlist := memdb._with_statement_signals(_parts, shortlist, examined, _asked.names > 0);
    end if;
    shortlist := array(
        select row(
            r.card_id, s.merit, r.vector_rank, r.text_rank, r.substring_rank, r.similarity, r.coverage,
            case when _shares is null then r.signals[1] else round(1e6 * memdb._weighted_sum(r.signals, 'hit', 'evidence')) / 1e6 end, r.signals
        )::memdb._ranked
        from unnest(shortlist) with ordinality r,
        lateral (select r.merit + case when reorders then memdb._blended_sum(r.signals, 'hit', _chat_share) else 0 end offset 0) s (merit)
        order by greatest(r.ordinality, 16), s.merit desc, r.card_id desc
    );
end
$$;
