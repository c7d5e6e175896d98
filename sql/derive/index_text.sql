-- Gives cards their rows in memdb.texts, from which they are then posted.
-- The texts of a scope's first facts are scanned for substrings, so a small scope seldom pays for the trigram index.
-- Old versions and those that supersede one are not, or the versions of a few keys could make that scan long.
create or replace function memdb._index_texts(scope text, cards memdb._span_summary[], supersedes boolean) returns void
language plpgsql as $$
begin
    insert into memdb.texts (
        scope, card_id, is_scanned, normalized, terms, occurrences, card_length, valid_from, thread, length, wording, speaker,
        subject, relations, asks, speaks_of_self, tells_time, tells_change, tells_event, denies, adds, is_tentative,
        is_one_of_many, is_learned, is_insight, profile_rank)
    select scope, s.card_id, s.is_live and not supersedes and not memdb._is_large((
               select e.facts from memdb.events e where e.scope = _index_texts.scope and e.id = s.card_id
           )), c.normalized, t.*, s.valid_from, (c.card).thread, d.*
    from unnest(cards) s,
    lateral (select memdb._normalize(c.text), c from memdb._card(_index_texts.scope, s.card_id) c offset 0) c (normalized, card),
    memdb._posted_terms(c.normalized, (c.card).key) t, memdb._describe(c.card, c.normalized, t.terms) d;
end
$$;

-- A card is found by the words of its text, by its numbers however they are spaced, and by the words of its key.
-- A script without spaces is posted as pairs of characters, which are too short for the trigram index.
create or replace function memdb._posted_terms(
    normalized text, key text, out terms text[], out occurrences smallint[], out card_length smallint
)
language plpgsql immutable as $$
declare
    _posted text := normalized;
    _pairs text[];
begin
    if normalized ~ '\d{3}' then
        _posted := concat_ws(' ', normalized, (select string_agg(n.digits, ' ') from memdb._spaced_numbers(normalized) n));
    end if;
    _posted := concat_ws(' ', _posted, memdb._key_words(key));
    select coalesce(array_agg(t.term), '{}'), coalesce(array_agg(least(t.occurrences, 32767)::smallint), '{}'),
           least(coalesce(sum(t.occurrences), 0), 32767)
    into terms, occurrences, card_length from memdb._terms(_posted) t;
    if normalized ~ memdb._unspaced_scripts() then
        _pairs := array(select p from unnest(memdb._character_pairs(normalized)) p where length(p) = 2);
        terms := terms || _pairs;
        occurrences := occurrences || array_fill(1::smallint, array[cardinality(_pairs)]);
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
