-- Private types, passed between the steps of a search. Not re-made on upgrade: that would break searches under way.

-- All that decides which cards a search can see.
create type memdb._lens as (
    scope        text,
    as_of        timestamptz,
    max_event_id bigint,
    facts        bigint,
    is_latest    boolean,      -- not pinned, and not before the last write: only live cards can be visible
    earlier      timestamptz,  -- a time named in the query: the version that held then stands in for today's
    since        timestamptz,
    before       timestamptz,
    kinds        text[],
    tags         text[],
    metadata     jsonb
);

-- One thing to look for, taken from the query.
create type memdb._clue as (
    channel text,  -- 'text' for a term, 'substring' for a needle
    pattern text,
    role    text   -- 'name' or 'word' count as evidence; a 'phrase' or a 'hint' only ranks
);

-- A visible card that holds a clue.
create type memdb._match as (
    clue       integer,           -- its place in the array of clues
    card_id    bigint,
    valid_from timestamptz,
    strength   double precision,  -- BM25's term frequency part
    held       double precision   -- 1 for the clue itself, less for something like it
);

create type memdb._candidate as (
    channel text,
    card_id bigint,
    score   double precision
);
