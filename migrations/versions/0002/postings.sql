-- In a block, since Citus would send its workers the whole script. The rebuild fills both tables again.
do $$
begin
    drop function if exists memdb._posts, memdb._frequency;
    drop table memdb.postings;

    -- The inverted index behind BM25. A GIN index could not give a term's frequency without reading each card.
    -- A row is a block of up to 32 of a term's cards. Its arrays run in parallel, and the last five are span summaries.
    create table memdb.postings (
        scope        text collate "C" not null,
        term         text collate "C" not null,
        first_id     bigint not null,   -- no card of the block has a lower id; 0 in each term's first block
        is_live      boolean not null,  -- some card of the block is
        card_ids     bigint[] not null,
        occurrences  smallint[] not null,
        card_lengths smallint[] not null,
        have_keys    boolean[] not null,
        are_live     boolean[] not null,
        valid_froms  timestamptz[] not null,
        untils       timestamptz[] not null,
        ended_bys    bigint[] not null,
        primary key (scope, term, first_id)
    ) with (autovacuum_vacuum_scale_factor = 0.05);
    create index postings_by_liveness on memdb.postings (scope, term, is_live) where is_live is not null;

    truncate memdb.texts;
    alter table memdb.texts
        add column occurrences smallint[] not null,  -- of each term
        add column card_length smallint not null;    -- in terms

    alter type memdb._query_part add attribute forms text[];  -- all the terms under which the part may be posted
end
$$;
