-- The texts of a scope's first facts are scanned for substrings, so a small scope seldom pays for the trigram index.
-- Those written along with a supersession are not, or the versions of a few keys could make that scan long.
create or replace function memdb._index_texts(scope text, cards memdb._span_summary[], supersedes boolean) returns void
language plpgsql as $$
begin
    with analysed as materialized (
        select s.*, c.normalized, c.card, t.terms, t.counts, t.card_length
        from unnest(cards) s,
        lateral (
            select memdb._normalize(c.text), c.key, c from memdb._card(_index_texts.scope, s.card_id) c offset 0
        ) c (normalized, key, card),
        memdb._posted_terms(c.normalized, c.key) t
    ), kept as (
        insert into memdb.texts (
            scope, card_id, is_scanned, normalized, terms, valid_from, thread, length, wording, speaker, subject, relations, asks,
            speaks_of_self, tells_time, tells_change, tells_event, denies, adds, is_tentative, is_one_of_many, is_learned,
            is_insight, profile_rank)
        select scope, a.card_id, not supersedes and not memdb._is_large((
                   select e.facts from memdb.events e where e.scope = _index_texts.scope and e.id = a.card_id
               )), a.normalized, a.terms, a.valid_from, (a.card).thread, d.*
        from analysed a, memdb._describe(a.card, a.normalized, a.terms) d
    )
    insert into memdb.postings (scope, is_live, term, card_id, has_key, valid_from, until, ended_by, occurrences, card_length)
    select scope, a.is_live, t.term, a.card_id, a.has_key, a.valid_from, a.until, a.ended_by, t.occurrences, a.card_length
    from analysed a, unnest(a.terms, a.counts) t (term, occurrences);
end
$$;

-- A card is found by the words of its text, by its numbers however they are spaced, and by the words of its key.
-- A script without spaces is posted as pairs of characters, which are too short for the trigram index.
create or replace function memdb._posted_terms(normalized text, key text, out terms text[], out counts integer[], out card_length integer)
language plpgsql immutable as $$
declare
    _posted text := normalized;
    _pairs text[];
begin
    if normalized ~ '\d{3}' then
        _posted := concat_ws(' ', normalized, (select string_agg(n.digits, ' ') from memdb._spaced_numbers(normalized) n));
    end if;
    _posted := concat_ws(' ', _posted, memdb._key_words(key));
    select coalesce(array_agg(t.term), '{}'), coalesce(array_agg(least(t.occurrences, 32767)), '{}'),
           least(coalesce(sum(t.occurrences), 0), 32767)
    into terms, counts, card_length from memdb._terms(_posted) t;
    if normalized ~ memdb._unspaced_scripts() then
        _pairs := array(select p from unnest(memdb._character_pairs(normalized)) p where length(p) = 2);
        terms := terms || _pairs;
        counts := counts || array_fill(1, array[cardinality(_pairs)]);
    end if;
end
$$;

-- None for a passage of a document. Counters, hashes and UUIDs are not words.
create or replace function memdb._key_words(key text) returns text
language plpgsql immutable strict as $$
begin
    if key like 'doc:%#%' then
        return null;
    end if;
    key := regexp_replace(key, '^learned/|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-|[[:alnum:]]*\d[[:alnum:]]*|\m[a-fA-F]{8,}\M', ' ', 'g');
    return memdb._normalize(regexp_replace(key, '([[:lower:]])([[:upper:]][[:lower:]])', '\1 \2', 'g'));
end
$$;
