-- Whether a posting is a visible card's, for a term or its prefix: a term that differs only in its last letters,
-- as forms of one word do where the stemmer fails (выигра, выигрыш).
-- Callers probe once for each is_live: before PostgreSQL 17, "is_live = any (...)" may read the whole scope.
create or replace function memdb._posting_matches(
    visibility memdb._visibility, posting memdb.postings, is_live boolean, term text, prefix text
) returns boolean
language sql stable as $$
    select posting.scope = visibility.scope and posting.is_live = is_live
       and posting.term between coalesce(prefix, term) and coalesce(prefix || U&'\+10FFFF', term)
       and (posting.term = term or length(posting.term) <= length(term) + 3 + (length(term) >= 6)::integer)
       and memdb._summary_is_visible(visibility, posting.card_id, posting.has_key, posting.valid_from, posting.until, posting.ended_by)
$$;

create or replace function memdb._frequency(posting memdb.postings, term text) returns double precision
language sql immutable as $$
    select posting.occurrences * case when posting.term = term then 1 else 0.5::float end
$$;

-- BM25's term frequency part, with k1 = 0.9 and b = 0.75.
create or replace function memdb._saturation(frequency double precision, relative_length double precision)
returns double precision
language sql immutable as $$
    select (1 + 0.9) / (1 + 0.9 * (1 - 0.75 + 0.75 * relative_length) / frequency)
$$;

-- Which of the query's terms these cards hold.
create or replace function memdb._term_matches(visibility memdb._visibility, parts memdb._query_part[], card_ids bigint[])
returns memdb._match[]
language plpgsql stable as $$
begin
    visibility.is_filtered := false;  -- These have passed.
    return array(
        select row(
            c.ordinality, p.card_id, p.valid_from, memdb._saturation(p.frequency, p.card_length / c.length),
            -- Maria is not Mario, but a long name survives another ending: Postgres, PostgreSQL.
            case when p.is_exact then 1 when c.role = 'name' and length(c.pattern) < 6 then 0 else 0.5::float end
        )::memdb._match
        from unnest(parts) with ordinality c,
        lateral (
            select p.card_id, p.valid_from, p.card_length,
                   bool_or(p.term = c.pattern) as is_exact, sum(memdb._frequency(row(p.*), c.pattern)) as frequency
            from unnest(memdb._live_flags(visibility)) live_flag, lateral (
                select * from memdb.postings p
                where memdb._posting_matches(visibility, row(p.*), live_flag, c.pattern, c.prefix) and p.card_id = any (card_ids) offset 0
            ) p
            group by p.card_id, p.valid_from, p.card_length
        ) p
        where c.channel = 'text' and c.cards > 0
    );
end
$$;
