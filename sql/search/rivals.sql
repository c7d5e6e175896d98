-- Pairs of hits, among the first sixteen, that answer the question about the same subject. The newer outdates the older,
-- unless the two add up, or tell of separate events. docs/search.md gives the reasons for each test.
create or replace function memdb._rivals(
    visibility memdb._visibility, question memdb._question, hits memdb.hit[], matches memdb._match[], wants_latest boolean
) returns table (older integer, newer integer, outdates boolean, signals real[])
language plpgsql stable rows 5 as $$
declare
    _parts constant memdb._query_part[] := question.parts;
    _shares constant double precision[] := question.shares;
    _terms constant text[] := array(select p.pattern from unnest(_parts) p);
begin
    return query
    with read as materialized (
        select h.ordinality::integer as place, h.id, h.key, h.valid_from, h.similarity, h.coverage, h.evidence,
               h.score >= 0.25 * hits[1].score as leads, h.score, h.thread, t.normalized, t.length, t.speaker, t.subject, t.cues, t.terms,
               h.thread is not null and t.speaker is distinct from 'user' as is_dialogue,
               array(select unnest(t.terms) intersect select unnest(memdb._relation_terms()) except select unnest(_terms) order by 1) as relations,
               (select v.embedding from memdb.vectors v
                where v.scope = visibility.scope and v.card_id = h.id and v.known_from <= visibility.max_event_id) as embedding,
               m.*
        from unnest(hits[:16]) with ordinality h,
        lateral (select * from memdb.texts t where t.scope = visibility.scope and t.card_id = h.id limit 1) t,
        lateral (
            select coalesce(array_agg(m.part), '{}') as parts,
                   coalesce(array_agg(m.part order by m.part) filter (where _parts[m.part].role = 'name'), '{}') as names
            from unnest(matches) m where m.card_id = h.id and m.held > 0 and _shares[m.part] > 0
        ) m
        where (h.thread is not null or t.length < 400) and h.kind <> 'insight' and t.speaker is distinct from 'assistant'
    )
    select o.place, n.place, true, array[
        coalesce(-(o.embedding <#> n.embedding), 0.6 * least(o.coverage, n.coverage)),
        memdb._shared_opening(o.normalized, n.normalized),
        (select count(*) from (select unnest(o.terms) intersect select unnest(n.terms)) x)::float / greatest(least(cardinality(o.terms), cardinality(n.terms)), 1),
        ('change' = any (n.cues))::integer,
        (('negation' = any (o.cues)) <> ('negation' = any (n.cues)))::integer,
        coalesce(o.subject = any (n.terms) or 'first_person' = any (o.cues) or o.subject <> all (_terms), true)::integer,
        least(greatest((260 - n.length) / 160::float, 0), 1),
        (select coalesce(sum(_shares[p]), 0) from unnest(o.parts) p where p <> all (n.parts)),
        (select coalesce(sum(_shares[p]), 0) from unnest(n.parts) p where p <> all (o.parts)),
        coalesce(o.similarity, 0), coalesce(n.similarity, 0), o.coverage, n.coverage, ln(o.score + 1e-9), ln(n.score + 1e-9),
        (o.is_dialogue or n.is_dialogue)::integer, (o.thread is not null or n.thread is not null)::integer, coalesce(o.thread = n.thread, false)::integer,
        (o.normalized ~ '\d')::integer, (n.normalized ~ '\d')::integer, ('change' = any (o.cues))::integer, ('addition' = any (n.cues))::integer,
        (o.terms collate "default" && memdb._plural_terms())::integer, coalesce(o.subject = n.subject, false)::integer,
        ('first_person' = any (o.cues))::integer, ('first_person' = any (n.cues))::integer,
        (memdb._tells_event(o.normalized) and memdb._tells_event(n.normalized))::integer, o.length, n.length, wants_latest::integer, o.id, n.id
    ]::real[]
    from read o join read n on (o.valid_from, o.id) < (n.valid_from, n.id)
    where (o.leads or n.leads) and (o.key is null or n.key is null) and o.names = n.names and o.relations = n.relations
      and coalesce(o.speaker = n.speaker, true) and ('tentative' <> all (n.cues) or 'tentative' = any (o.cues))
      and coalesce(-(o.embedding <#> n.embedding), 1) > 0.15;
end
$$;

-- Roughly, how much of the older text the newer begins with.
create or replace function memdb._shared_opening(older text, newer text) returns double precision
language sql immutable as $$
    select (starts_with(newer, left(older, length(older) * 3 / 10))::integer + starts_with(newer, left(older, length(older) / 2))::integer
          + starts_with(newer, left(older, length(older) * 7 / 10))::integer) / 4::float
$$;

-- "We flew to Rome", but not "The wedding is booked" or "It was founded".
create or replace function memdb._tells_event(normalized text) returns boolean
language sql immutable as $$
    select memdb._has_past_verb(normalized) and not memdb._says(normalized, '{is,are,am,was,were,has,have}')
$$;
