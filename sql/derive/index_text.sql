create or replace function memdb._index_texts(scope text, cards memdb._span_summary[], is_scanned boolean) returns void
language plpgsql as $$
begin
    with analysed as materialized (
        select s.*, c.normalized, c.card, t.terms, t.counts, t.total
        from unnest(cards) s,
        lateral (
            select memdb._normalize(c.text), c.key, c from memdb._card(_index_texts.scope, s.card_id) c offset 0
        ) c (normalized, key, card),
        lateral (
            select array_agg(t.term), array_agg(t.occurrences), sum(t.occurrences)
            from memdb._terms(memdb._text_to_post(c.normalized, c.key)) t
        ) t (terms, counts, total)
    ), kept as (
        insert into memdb.texts (
            scope, card_id, is_scanned, normalized, terms, valid_from, thread, length, wording, speaker, subject, cues, profile_rank)
        select scope, a.card_id, is_scanned, a.normalized, coalesce(a.terms, '{}'), a.valid_from, (a.card).thread, d.*
        from analysed a, memdb._describe(a.card, a.normalized) d
    )
    insert into memdb.postings (scope, is_live, term, card_id, has_key, valid_from, until, ended_by, occurrences, card_length)
    select scope, a.is_live, t.term, a.card_id, a.has_key, a.valid_from, a.until, a.ended_by,
           least(t.occurrences, 32767), least(a.total, 32767)
    from analysed a, unnest(a.terms, a.counts) t (term, occurrences);
end
$$;

-- A card is found by the words of its text, by its numbers however they are spaced, and by the words of its key.
create or replace function memdb._text_to_post(normalized text, key text) returns text
language plpgsql immutable as $$
begin
    if normalized ~ '\d{3}' then
        normalized := concat_ws(' ', normalized, (select string_agg(n.digits, ' ') from memdb._spaced_numbers(normalized) n));
    end if;
    return concat_ws(' ', normalized, memdb._key_words(key));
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
