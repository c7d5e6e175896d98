-- Visible cards that hold a term of the query, or its kin: a term that differs only in its last letters,
-- as forms of one word do where the stemmer fails (выигра, выигрыш).
create or replace function memdb._term_matches(lens memdb._lens, clues memdb._clue[]) returns setof memdb._match
language sql stable as $$
    select n, card_id, valid_from,
           frequency * (1 + 0.9) / (frequency + 0.9 * (1 - 0.75 + 0.75 * card_length / avg(card_length) over ())),
           held::double precision
    from (
        select c.n::integer, p.card_id, v.valid_from, p.card_length::double precision, p.frequency,
               -- Maria is not Mario, but a long name survives another ending: Postgres, PostgreSQL.
               case when p.is_exact then 1 when c.role = 'name' and length(c.pattern) < 6 then 0 else 0.5 end::real as held
        from unnest(clues) with ordinality c (channel, pattern, role, n),
        lateral (
            select case when c.pattern ~ '^[[:alpha:]]{4,}$' then left(c.pattern, greatest(4, length(c.pattern) - 2)) end
        ) kin (prefix),
        lateral (
            select p.card_id, p.card_length, bool_or(p.term = c.pattern) as is_exact,
                   sum(p.occurrences * case when p.term = c.pattern then 1 else 0.5 end::double precision) as frequency
            from memdb.postings p
            where p.scope = lens.scope
              and p.term between coalesce(kin.prefix, c.pattern) and coalesce(kin.prefix || U&'\+10FFFF', c.pattern)
              and length(p.term) <= length(c.pattern) + 3 + (length(c.pattern) >= 6)::integer
            group by p.card_id, p.card_length
        ) p,
        lateral (select v.valid_from from memdb._visible(lens) v where v.card_id = p.card_id limit 1) v
        where c.channel = 'text'
    ) found
$$;
