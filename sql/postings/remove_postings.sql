-- Takes cards out of the postings, before their rows in memdb.texts go. A term that no card holds leaves no trace.
create or replace function memdb._remove_postings(scope text, card_ids bigint[]) returns void
language plpgsql as $$
declare
    _found record;
    _block memdb.postings;
    _left memdb.postings;
    _headless text[] := '{}';  -- terms that have lost their first block
    _term text collate "C";
begin
    for _found in
        select * from memdb._blocks_holding(scope, array(select row(id, null, null, null, null, null, null)::memdb._span_summary from unnest(card_ids) id))
    loop
        _block := _found.block;
        select scope, _block.term, case _block.first_id when 0 then 0 else min(card_id) end, bool_or(is_live),
               array_agg(card_id), array_agg(occurrences), array_agg(card_length), array_agg(has_key),
               array_agg(is_live), array_agg(valid_from), array_agg(until), array_agg(ended_by)
        into _left
        from memdb._postings_in(_block) where card_id not in (select h.card_id from unnest(_found.held) h);

        delete from memdb.postings p where p.scope = _remove_postings.scope and p.term = _block.term and p.first_id = _block.first_id;
        if _left.card_ids is not null then
            insert into memdb.postings select (_left).*;
        elsif _block.first_id = 0 then
            _headless := _headless || _block.term;
        end if;
    end loop;

    foreach _term in array _headless loop
        update memdb.postings p set first_id = 0
        where p.scope = _remove_postings.scope and p.term = _term and p.first_id = (
            select p.first_id from memdb.postings p where p.scope = _remove_postings.scope and p.term = _term order by p.first_id limit 1
        );
    end loop;
end
$$;
