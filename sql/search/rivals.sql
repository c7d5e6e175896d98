-- Pairs of hits, among the first sixteen, that may answer the question about the same subject. They are rivals if the
-- weighted sum of their signals, the odds, is positive. The newer outdates the older, unless the two add up or are separate events.
create or replace function memdb._rivals(
    visibility memdb._visibility, question memdb._question, hits memdb.hit[], examined memdb._examined[], wants_latest boolean
) returns memdb._rival_pair[]
language plpgsql stable as $$
declare
    _fair_score constant double precision := 0.25 * hits[1].score;
    _terms text[];
begin
    -- Two cards with keys are two facts.
    if not exists (select from unnest(hits[:16]) h where h.key is null) then
        return '{}';
    end if;
    _terms := array(select p.pattern from unnest(question.parts) p);
    return array(
        with read as materialized (
            select h.ordinality::integer as place, h.id, h.key is not null as has_key, h.valid_from, h.similarity, h.coverage, h.score,
                   h.thread is not null as is_turn, h.thread is not null and t.speaker is distinct from 'user' as is_dialogue, t.*,
                   e.parts, e.names,
                   (select v.embedding from memdb.vectors v
                    where v.scope = visibility.scope and v.card_id = h.id and v.known_from <= visibility.max_event_id) as embedding
            from unnest(hits[:16]) with ordinality h join unnest(examined) e on e.card_id = h.id,
            lateral (
                select t.length, t.speaks_of_self, t.tells_change, t.tells_event, t.denies, t.adds, t.is_tentative, t.is_one_of_many,
                       t.is_learned, t.speaker, t.subject, t.normalized, t.terms,
                       case when t.relations is null then '{}'
                           else array(select r from unnest(t.relations) r where r <> all (_terms)) end as relations
                from memdb.texts t where t.scope = visibility.scope and t.card_id = h.id limit 1
            ) t
            where (h.thread is not null or t.length < 400) and h.kind <> 'insight' and coalesce(t.speaker not in ('assistant', 'tool'), true)
        ), paired as (
            select o.place as older, n.place as newer, o.is_turn or n.is_turn as in_chat,
                   wants_latest and o.parts <@ n.parts as is_later_time,
                   not wants_latest and (p.changes or not (n.adds or o.is_one_of_many or o.tells_event and n.tells_event)) as outdates,
                   array[  -- in the order of memdb._signal_weights
                       1,
                       c.closeness,
                       memdb._shared_opening(o.normalized, n.normalized),
                       (o.parts = n.parts and not q.is_broad)::integer * n.coverage,
                       q.is_broad::integer * (1 - c.change),
                       c.change,
                       c.change * c.closeness,
                       greatest(o.similarity - n.similarity, 0),
                       ln(greatest(o.score, n.score) / hits[1].score),
                       1 - p.brevity,
                       (o.is_dialogue or n.is_dialogue)::integer,
                       coalesce(n.subject <> all (o.terms) and (o.subject = any (_terms) or o.speaks_of_self), false)::integer
                   ]::real[] as signals
            from read o,
            lateral (
                select * from read n
                where (o.valid_from, o.id) < (n.valid_from, n.id) and greatest(o.score, n.score) >= _fair_score
                  and not (o.has_key and n.has_key) and (o.is_tentative or not n.is_tentative)
                  and (not o.is_dialogue or wants_latest or n.tells_change or o.subject = n.subject)
                  -- memdb._with_facts_first orders a learned fact and its turns, so a turn is its rival only by telling of a change.
                  and (not (o.is_learned or n.is_learned) or o.valid_from < n.valid_from and n.tells_change)
                  and coalesce(o.speaker = n.speaker, true) and o.names = n.names and o.relations = n.relations
                  and (o.normalized <> n.normalized or wants_latest)
                offset 0
            ) n,
            lateral (
                select -(o.embedding <#> n.embedding), n.tells_change or o.denies <> n.denies and o.parts <@ n.parts,
                       -- From 1 for a short note to 0 for a text so long that its cues may be about anything in it.
                       least(greatest((260 - n.length) / 160::float, 0), 1)
                offset 0
            ) p (cosine, changes, brevity),
            lateral (
                select coalesce(p.cosine, 0.6 * least(o.coverage, n.coverage)), p.brevity * coalesce(
                    p.changes and (o.subject = any (n.terms) or o.speaks_of_self or o.subject <> all (_terms) or n.names <> '{}'), false)::integer
                offset 0
            ) c (closeness, change),
            lateral (select (select memdb._is_broad(question))) q (is_broad)  -- A subquery runs only if there is a pair.
            -- "The mail service" and "the login service" share only the frame of a question about a third.
            where (p.changes or n.coverage > 0.999 or o.parts <> n.parts or cardinality(n.parts) < 2
                   or o.subject = any (n.terms) or n.subject = any (o.terms))
              and coalesce(p.cosine > 0.2, true)
            offset 0
        )
        -- "The last time" asks for the newest of separate events, which are less alike than versions are.
        select row(
            p.older, p.newer, 3 * p.is_later_time::integer + memdb._blended_sum(p.signals, 'rivals', p.in_chat::integer),
            p.outdates, p.in_chat, p.signals
        )::memdb._rival_pair
        from paired p
    );
end
$$;

-- Roughly, how much of the older text the newer begins with.
create or replace function memdb._shared_opening(older text, newer text) returns double precision
language sql immutable as $$
    select (starts_with(newer, left(older, length(older) * 3 / 10))::integer + starts_with(newer, left(older, length(older) / 2))::integer
          + starts_with(newer, left(older, length(older) * 7 / 10))::integer) / 4::float
$$;

-- A keyword or two, "what about the garden?" and "who is Noor?" ask for many facts, and not for one.
create or replace function memdb._is_broad(question memdb._question) returns boolean
language plpgsql immutable as $$
declare
    _normalized constant text := memdb._normalize(question.text);
    _words constant integer := cardinality(memdb._word_list(_normalized));
begin
    return _words <= 3 and memdb._tense(_normalized) is null
        or _words <= 8 and memdb._says(_normalized, '{about,anything on,про,расскажи,там с}')
        or _words <= 4 and _normalized similar to '(who is|кто так(ой|ая)) %' and not memdb._says(_normalized, '{the,my,our,on}');
end
$$;
