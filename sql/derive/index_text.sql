create or replace function memdb._index_text(scope text, card_id bigint, text text) returns void
language plpgsql as $$
declare
    _folded constant text := memdb._fold(text);
begin
    insert into memdb.folded_texts values (scope, card_id, _folded);
    insert into memdb.postings
    select scope, t.term, card_id, t.occurrences, sum(t.occurrences) over () from memdb._terms(_folded) t;
end
$$;
