-- Posts cards that have their row in memdb.texts. A term's cards fill up its nearest block, and then start new ones.
create or replace function memdb._add_postings(scope text, cards memdb._span_summary[]) returns void
language plpgsql as $$
declare
    _size constant integer := 32;  -- A change rewrites a whole block, and a row of over 2 kB would be compressed.
begin
    insert into memdb.postings
    select scope, b.term, case head when 1 then b.first_id else b.card_ids[head] end, true = any (b.are_live[head:tail]),
           b.card_ids[head:tail], b.occurrences[head:tail], b.card_lengths[head:tail], b.have_keys[head:tail],
           b.are_live[head:tail], b.valid_froms[head:tail], b.untils[head:tail], b.ended_bys[head:tail]
    from (
        select added.term, coalesce(p.first_id, 0) as first_id,
               p.card_ids || added.card_ids as card_ids, p.occurrences || added.occurrences as occurrences,
               p.card_lengths || added.card_lengths as card_lengths, p.have_keys || added.have_keys as have_keys,
               p.are_live || added.are_live as are_live, p.valid_froms || added.valid_froms as valid_froms,
               p.untils || added.untils as untils, p.ended_bys || added.ended_bys as ended_bys,
               generate_series(
                   case cardinality(p.card_ids) when _size then _size + 1 else 1 end,
                   coalesce(cardinality(p.card_ids), 0) + cardinality(added.card_ids), _size) as head
        from (
            select term, array_agg(card_id) as card_ids, array_agg(occurrences) as occurrences,
                   array_agg(card_length) as card_lengths, array_agg(has_key) as have_keys, array_agg(is_live) as are_live,
                   array_agg(valid_from) as valid_froms, array_agg(until) as untils, array_agg(ended_by) as ended_bys
            from (
                select unnest(t.terms) collate "C" as term, unnest(t.occurrences) as occurrences, t.card_length, c.*
                from unnest(cards) c,
                lateral (select * from memdb.texts t where t.scope = _add_postings.scope and t.card_id = c.card_id limit 1) t
                order by 1, c.card_id
            ) sorted
            group by term
        ) added
        left join lateral (
            select * from memdb.postings p
            where p.scope = _add_postings.scope and p.term = added.term and p.first_id <= added.card_ids[1]
            order by p.first_id desc limit 1
        ) p on true
    ) b,
    lateral (select head + _size - 1) _ (tail)
    on conflict on constraint postings_pkey do update
    set is_live = excluded.is_live, card_ids = excluded.card_ids, occurrences = excluded.occurrences,
        card_lengths = excluded.card_lengths, have_keys = excluded.have_keys, are_live = excluded.are_live,
        valid_froms = excluded.valid_froms, untils = excluded.untils, ended_bys = excluded.ended_bys;
end
$$;

-- The same for any number of cards. Each step leaves the blocks that it fills up as dead rows, so the steps are large.
create or replace function memdb._post_many(scope text, card_ids bigint[]) returns void
language plpgsql as $$
declare
    _step bigint[];
begin
    for _step in
        select array_agg(card_id) from (
            select t.card_id, sum(cardinality(t.terms) + 10) over (order by t.card_id) / 4000000 as step
            from unnest(card_ids) given (id),
            lateral (select * from memdb.texts t where t.scope = _post_many.scope and t.card_id = given.id limit 1) t
        ) counted
        group by step order by step
    loop
        perform memdb._add_postings(scope, memdb._span_summaries(scope, _step));
    end loop;
end
$$;
