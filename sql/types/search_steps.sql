-- One thing to look for, taken from the query.
drop type if exists memdb._clue cascade;
create type memdb._clue as (
    channel text,  -- 'text' for a term, 'substring' for a needle
    pattern text,
    role    text   -- 'name' or 'word' count as evidence; a 'phrase' or a 'hint' only ranks
);

-- A visible card that holds a clue.
drop type if exists memdb._match cascade;
create type memdb._match as (
    clue       integer,           -- its place in the array of clues
    card_id    bigint,
    valid_from timestamptz,
    strength   double precision,  -- BM25's term frequency part
    held       double precision   -- 1 for the clue itself, less for something like it
);

drop type if exists memdb._candidate cascade;
create type memdb._candidate as (
    channel text,
    card_id bigint,
    score   double precision
);
