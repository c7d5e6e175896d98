-- A short note may share much of a question and yet be about something else: "the mail service" for "the login service".
-- These three signals tell that by setting it against the other hits.
create or replace function memdb._with_statement_signals(
    parts memdb._query_part[], shortlist memdb._ranked[], examined memdb._examined[], has_names boolean
) returns memdb._ranked[]
language plpgsql immutable as $$
declare
    _patterns constant text[] := array(select p.pattern from unnest(parts) p);
    _coverages constant double precision[] := array(select e.coverage from unnest(examined[:10]) e);
    _found record;
begin
    for _found in
        with read as materialized (
            select e.place, e.subject, e.is_note, e.statement as weight, e.in_other_alphabet, e.meaning, e.coverage, e.parts,
                   e.shares::vector, array_positions(_patterns, e.subject) as subject_parts
            from unnest(examined) e where e.is_note or e.place <= 16
        ), framed as materialized (
            select m.*, coalesce(m.is_note and m.coverage < 0.999 and cardinality(m.parts) >= 2 and not has_names
                       and cardinality(array_positions(_coverages, m.coverage)) >= 3 and (
                           -- Cards with one subject may be versions of the answer, unless another card opens with the missing word.
                           select count(distinct o.subject) filter (where o.coverage = m.coverage) >= 3
                               or bool_or(o.subject_parts && o.parts and not o.subject_parts && m.parts)
                           from read o where o.place <= 10
                       ), false) as only_frame
            from read m
        ), theirs as materialized (
            select o.meaning, o.coverage, o.shares from read o where o.place <= 16 and o.meaning > 0 and o.coverage > 0
        )
        select m.place, m.weight, m.only_frame, f.is_subject,
               case when m.in_other_alphabet or f.is_subject or m.coverage >= 0.999 then 0 else least(8 * coalesce((
                   -- The sum of the shares by which that card exceeds this one.
                   select t.meaning * (l1_distance(t.shares, m.shares) + t.coverage - m.coverage) / 2 from theirs t
                   order by 1 desc offset 1 limit 1  -- One such card may be chance; two show the scope's wording.
               ), 0), 1) end as lacks_words
        from framed m,
        lateral (
            select coalesce(m.subject_parts && m.parts and not m.only_frame
                and exists (select from framed o where o.only_frame and not m.subject_parts && o.parts), false) offset 0
        ) f (is_subject)
        where m.weight > 0
    loop
        shortlist[_found.place].signals[8:10] := array[
            _found.weight * _found.lacks_words, _found.weight * _found.only_frame::integer, _found.weight * _found.is_subject::integer];
    end loop;
    return shortlist;
end
$$;
