create or replace function memdb._index_texts(scope text, cards memdb._span_summary[], is_scanned boolean) returns void
language plpgsql as $$
begin
    with analysed as materialized (
        select s.*, c.normalized, t.terms, t.counts, t.total
        from unnest(cards) s,
        lateral (
            select memdb._normalize(c.text) from memdb.cards c where c.scope = _index_texts.scope and c.id = s.card_id limit 1
        ) c (normalized),
        lateral (
            select array_agg(t.term), array_agg(t.occurrences), sum(t.occurrences) from memdb._terms(c.normalized) t
        ) t (terms, counts, total)
    ), kept as (
        insert into memdb.texts select scope, a.card_id, is_scanned, a.normalized, coalesce(a.terms, '{}') from analysed a
    )
    insert into memdb.postings (scope, is_live, term, card_id, has_key, valid_from, until, ended_by, occurrences, card_length)
    select scope, a.is_live, t.term, a.card_id, a.has_key, a.valid_from, a.until, a.ended_by,
           least(t.occurrences, 32767), least(a.total, 32767)
    from analysed a, unnest(a.terms, a.counts) t (term, occurrences);
end
$$;
