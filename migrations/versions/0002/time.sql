-- In a block, since Citus would send its workers the whole script.
do $$
begin
    -- With earlier, the start of the period that a question names: a fact that ended in the period is visible too.
    alter type memdb._visibility add attribute earlier_since timestamptz;

    -- The condition is always true. It keeps the index from queries that are better served by cards_by_fact.
    create index cards_by_date on memdb.cards (scope, valid_from, id) where isfinite(recorded_at);
end
$$;
