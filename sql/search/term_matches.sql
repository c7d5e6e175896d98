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

-- The form is the query's term itself, or the variant of it that found the posting.
create or replace function memdb._frequency(posting memdb.postings, term text, form text) returns double precision
language sql immutable as $$
    select posting.occurrences * case posting.term when term then 1 when form then 0.8 else 0.5::float end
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
            p.held
        )::memdb._match
        from unnest(parts) with ordinality c,
        lateral (
            select p.card_id, p.valid_from, p.card_length, sum(p.frequency) as frequency, max(case
                when p.term = c.pattern then 1
                when p.term = f.term then
                    case when c.name is null or memdb._writes_as_name(visibility, p.card_id, p.term) then c.likeness else 0 end
                -- Mali is not Malia, nor Петров Пётр, but a long name survives another ending: Postgres, PostgreSQL.
                when c.role = 'name' and (length(c.pattern) < 6 or right(c.pattern, 2) in ('ов', 'ев')) then 0
                else 0.5::float
            end) as held
            from unnest(c.pattern || c.variants, array[c.prefix]) f (term, prefix), unnest(memdb._live_flags(visibility)) live_flag,
            lateral (
                select p.card_id, p.valid_from, p.card_length, p.term, memdb._frequency(row(p.*), c.pattern, f.term) as frequency
                from memdb.postings p
                where memdb._posting_matches(visibility, row(p.*), live_flag, f.term, f.prefix) and p.card_id = any (card_ids)
                offset 0
            ) p
            group by p.card_id, p.valid_from, p.card_length
        ) p
        where c.channel = 'text' and c.cards > 0
        order by c.ordinality
    );
end
$$;

-- Which of the query's parts the cards of the shortlist hold, in order of the parts.
create or replace function memdb._matches_of(
    visibility memdb._visibility, parts memdb._query_part[], needle_matches memdb._match[], shortlist memdb._ranked[]
) returns memdb._match[]
language plpgsql stable as $$
declare
    _card_ids constant bigint[] := array(select r.card_id from unnest(shortlist) r);
begin
    if needle_matches <> '{}' then
        needle_matches := array(select m from unnest(needle_matches) m where m.card_id in (select unnest(_card_ids)) order by m.part);
    end if;
    return memdb._term_matches(visibility, parts, _card_ids) || needle_matches;
end
$$;

-- Bill may be William, but the gas bill is not. A card without any capital gets the benefit of the doubt.
create or replace function memdb._writes_as_name(visibility memdb._visibility, card_id bigint, term text) returns boolean
language plpgsql stable as $$
declare
    _card record;
    _names text;
begin
    select c.text, c.key into _card from memdb.cards c where c.scope = visibility.scope and c.id = card_id;
    _names := concat_ws(' ', memdb._key_words(_card.key), (
        select memdb._normalize(string_agg(word, ' ')) from string_to_table(_card.text, ' ') word where word <> lower(word)
    ));
    return _card.text = lower(_card.text) or exists (select from memdb._terms(_names) t where t.term = _writes_as_name.term collate "default");
end
$$;
