-- Gives the postings of cards their new span summaries. Each block is written once, however many of its cards change.
create or replace function memdb._update_postings(scope text, cards memdb._span_summary[]) returns void
language plpgsql as $$
declare
    _found record;
    _block memdb.postings;
    _card memdb._span_summary;
    _place integer;
begin
    for _found in select * from memdb._blocks_holding(scope, cards) loop
        _block := _found.block;
        foreach _card in array _found.held loop
            _place := array_position(_block.card_ids, _card.card_id);
            _block.are_live[_place] := _card.is_live;
            _block.untils[_place] := _card.until;
            _block.ended_bys[_place] := _card.ended_by;
        end loop;
        update memdb.postings p
        set is_live = true = any (_block.are_live), are_live = _block.are_live, untils = _block.untils, ended_bys = _block.ended_bys
        where p.scope = _update_postings.scope and p.term = _block.term and p.first_id = _block.first_id;
    end loop;
end
$$;
