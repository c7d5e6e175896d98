-- Lists what the journal calls for and what is stored, and sets one against the other. Without joins, no plan is slow.
create or replace function memdb._faults(scope text) returns setof memdb.fault
language plpgsql stable as $$
declare
    _open constant bigint := 9223372036854775807;
    _head constant record := memdb._clock(scope, null, null);
    _dimensions constant integer := (select e.dimensions from memdb.embedder e);
begin
    return query
    with truth as materialized (
        select t.*, memdb._canonical_ranges(t.ranges) as canonical, c.normalized, c.has_sources, posted.*
        from memdb._true_spans(_faults.scope) t,
        lateral (
            select memdb._normalize(c.text), c.key, c.sources <> '{}'
            from memdb.cards c where c.scope = _faults.scope and c.id = t.card_id limit 1
        ) c (normalized, key, has_sources),
        memdb._posted_terms(c.normalized, c.key) posted
    ), posted as materialized (
        select b.term, p.*, p.card_id >= b.first_id and b.is_live >= p.is_live and b.least_first_id = 0 as is_findable
        from (
            select b.term, b.first_id, b.is_live, row(b.*)::memdb.postings as block, min(b.first_id) over (partition by b.term) as least_first_id
            from memdb.postings b where b.scope = _faults.scope
        ) b left join memdb._postings_in(b.block) p on true  -- An empty block is a fault too.
    ), wanted as (
        select 'spans' as part, t.card_id, row(t.fact, t.valid_from, t.thread, t.canonical)::text as detail
        from truth t where t.ranges <> '{}'
        union all
        select 'texts', t.card_id, row(
            t.normalized, memdb._sorted_terms(t.terms, t.occurrences), t.card_length, t.valid_from, t.thread, d.*)::text
        from truth t, memdb._describe(memdb._card(_faults.scope, t.card_id), t.normalized, t.terms) d
        union all
        select 'postings', t.card_id, row(w.term, w.occurrences, t.card_length, t.has_key, t.valid_from, true)::text
        from truth t, unnest(t.terms, t.occurrences) w (term, occurrences)
        union all
        select 'vectors', t.card_id, row(t.fact, t.has_key, t.valid_from, true)::text from truth t
        union all
        select 'folds', d.derived_id, row(d.fact, d.source_id)::text  -- 'folds' is the public name of this part.
        from truth t, memdb._true_derivations(_faults.scope, array[t.card_id]) d where t.has_sources
        union all
        select 'locks', null, '' where _head.max_event_id > 0
        union all
        select 'journal', e.id, row(e.type, e.recorded_at)::text from memdb.events e
        where e.scope = _faults.scope and e.type in ('card', 'retract', 'forget')
    ), stored as (
        select 'spans' as part, s.card_id, row(s.fact, s.valid_from, s.thread, memdb._canonical_ranges(
            array_agg(row(s.known_from, s.known_until, s.since, s.until)::memdb._two_clock_range)))::text as detail
        from memdb.spans s where s.scope = _faults.scope group by s.card_id, s.fact, s.valid_from, s.thread
        union all
        select 'texts', t.card_id, row(
            t.normalized, memdb._sorted_terms(t.terms, t.occurrences), t.card_length, t.valid_from, t.thread,
            t.length, t.wording, t.speaker, t.subject, t.relations, t.asks, t.speaks_of_self, t.tells_time, t.tells_change,
            t.tells_event, t.denies, t.adds, t.is_tentative, t.is_one_of_many, t.is_learned, t.is_insight, t.profile_rank)::text
        from memdb.texts t where t.scope = _faults.scope and t.is_scanned = any ('{f,t}')
        union all
        select 'postings', p.card_id, row(p.term, p.occurrences, p.card_length, p.has_key, p.valid_from, p.is_findable)::text
        from posted p
        union all
        select 'vectors', v.card_id, row(v.fact, v.has_key, v.valid_from,
            memdb._is_unit(v.embedding, _dimensions) and v.known_from between v.card_id and _head.max_event_id
            and not (v.is_live and v.place = 'near'))::text
        from memdb.vectors v where v.scope = _faults.scope and v.is_live = any ('{f,t}')
        union all
        select 'folds', d.derived_id, row(d.fact, d.source_id)::text from memdb.derivations d where d.scope = _faults.scope
        union all
        select 'locks', null, '' from memdb.locks l where l.scope = _faults.scope and _head.max_event_id > 0
        union all
        select 'journal', c.id, row('card', c.recorded_at)::text from memdb.cards c where c.scope = _faults.scope
        union all
        select 'journal', t.id, row(case when t.card_id is null then 'forget' else 'retract' end, t.recorded_at)::text
        from memdb.tombstones t where t.scope = _faults.scope
    ), summaries as materialized (
        select 'postings' as part, p.card_id, p.is_live, p.valid_from, p.until, p.ended_by from posted p
        union
        select 'vectors', v.card_id, v.is_live, v.valid_from, v.until, v.ended_by
        from memdb.vectors v where v.scope = _faults.scope and v.is_live = any ('{f,t}')
    ), misstated as (
        -- A span summary may say less than it could: no until, or is_live after its time. What it does say must be so.
        select part, card_id from (
            select s.part, s.card_id, memdb._canonical_ranges(array[
                row(s.card_id, s.ended_by, s.valid_from, 'infinity'), row(s.ended_by, _open, s.valid_from, s.until)
            ]::memdb._two_clock_range[]) from summaries s where s.until is not null
            except
            select unnest('{postings,vectors}'::text[]), t.card_id, t.canonical from truth t
        ) unfounded
        union (
            select s.part, s.card_id from summaries s where not s.is_live
            intersect
            select unnest('{postings,vectors}'::text[]), t.card_id from truth t, unnest(t.ranges) r
            where r.known_until = _open and r.until > _head.recorded_at
        )
    ), tally as (
        select part, card_id, sum(is_wanted) as wanted, sum(is_stored) as stored
        from (
            select *, 1, 0 from wanted union all select *, 0, 1 from stored union all select *, null, 0, 1 from misstated
        ) side (part, card_id, detail, is_wanted, is_stored)
        group by part, card_id, detail collate "C"
    )
    select _faults.scope, t.part, t.card_id,
           case when sum(t.stored) = 0 then 'missing' when sum(t.wanted) = 0 then 'extra' else 'wrong' end
    from tally t group by t.part, t.card_id
    -- A card needs no vector.
    having bool_or(t.wanted <> t.stored) and not (t.part = 'vectors' and sum(t.stored) = 0)
    order by t.card_id, t.part;
end
$$;

create or replace function memdb._sorted_terms(terms text[], occurrences smallint[]) returns text[]
language plpgsql immutable as $$
begin
    return array(select t::text from unnest(terms, occurrences) t (term, occurrences) order by t.term collate "C");
end
$$;

create or replace function memdb._is_unit(embedding halfvec, dimensions integer) returns boolean
language sql immutable as $$
    select vector_dims(embedding) is not distinct from dimensions and abs(l2_norm(embedding) - 1) < 0.01
$$;
