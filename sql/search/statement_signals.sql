-- A short note may share much of a question and yet be about something else: "the mail service" for "the login service".
-- These three signals tell that by setting it against the other hits.
create or replace function memdb._with_statement_signals(
    question memdb._question, shortlist memdb._ranked[], statements memdb._statement[], has_names boolean
) returns memdb._ranked[]
language plpgsql immutable as $$
declare
    _parts constant memdb._query_part[] := question.parts;
    _shares constant double precision[] := question.shares;
    _found record;
begin
    for _found in
        with read as materialized (
            select s.place, s.subject, s.is_note, s.weight, s.in_other_alphabet, s.meaning, s.coverage, h.*
            from unnest(statements) s,
            lateral (
                select array_agg(m.part) as parts, array_agg(m.held * _shares[m.part]) as shares, array_agg(_parts[m.part].pattern) as patterns
                from unnest(s.matches) m
            ) h
        ), framed as materialized (
            select m.*, coalesce(m.is_note and m.coverage < 0.999 and cardinality(m.parts) >= 2 and not has_names and (
                       -- Cards with one subject may be versions of the answer, unless another card opens with the missing word.
                       select count(distinct o.subject) filter (where o.coverage = m.coverage) >= 3
                           or count(*) filter (where o.coverage = m.coverage) >= 3
                              and bool_or(o.subject = any (o.patterns) and o.subject <> all (m.patterns))
                       from read o where o.place <= 10
                   ), false) as only_frame
            from read m
        ), theirs as materialized (
            select o.place, o.meaning, h.* from read o, unnest(o.parts, o.shares) h (part, share) where o.place <= 16 and o.meaning > 0
        )
        select m.place, m.weight, m.only_frame, f.is_subject,
               case when m.in_other_alphabet or f.is_subject or m.coverage >= 0.999 then 0 else least(8 * coalesce((
                   select t.meaning * sum(greatest(t.share - coalesce(m.shares[array_position(m.parts, t.part)], 0), 0))
                   from theirs t group by t.place, t.meaning
                   order by 1 desc offset 1 limit 1  -- One such card may be chance; two show the scope's wording.
               ), 0), 1) end as lacks_words
        from framed m,
        lateral (
            select coalesce(m.subject = any (m.patterns) and not m.only_frame
                and exists (select from framed o where o.only_frame and m.subject <> all (o.patterns)), false) offset 0
        ) f (is_subject)
        where m.weight > 0
    loop
        shortlist[_found.place].signals[8:10] := array[
            _found.weight * _found.lacks_words, _found.weight * _found.only_frame::integer, _found.weight * _found.is_subject::integer];
    end loop;
    return shortlist;
end
$$;
