-- In a block, since Citus would send its workers the whole script.
do $$
begin
    -- The cards of a large write that are still to be indexed. It is empty again before the transaction commits.
    create table memdb.deferred_cards (
        scope     text collate "C" not null,
        card_id   bigint not null,
        embedding halfvec,
        primary key (scope, card_id)
    );
    alter table memdb.deferred_cards alter embedding set storage main;

    -- With since, a fact's newest span comes before the dead entries that its own transaction has left.
    drop index memdb.spans_by_fact;
    create index spans_by_fact on memdb.spans (scope, fact, known_until, until, since desc) where fact is not null;
end
$$;
