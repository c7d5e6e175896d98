-- Private types, passed between the steps of a search. Not re-made on upgrade: that would break searches under way.

-- All that decides which cards a search can see.
create type memdb._lens as (
    scope        text,
    as_of        timestamptz,
    max_event_id bigint,
    present      timestamptz,  -- what as_of defaults to
    earlier      timestamptz,  -- a time named in the query: the version that held then stands in for today's
    since        timestamptz,
    before       timestamptz,
    is_filtered  boolean,      -- by any of the next three
    kinds        text[],
    tags         text[],
    metadata     jsonb,
    is_latest    boolean,      -- neither clock is before the last write: only live cards can be visible
    is_pinned    boolean,
    facts        bigint,
    has_threads  boolean,
    is_tended    boolean
);

-- One thing to look for, taken from the query.
create type memdb._clue as (
    channel text,              -- 'text' for a term, 'substring' for a needle
    pattern text,
    role    text,              -- 'name' or 'word' count as evidence; a 'phrase' or a 'hint' only ranks
    kin     text,              -- terms that start so count as other forms of this one
    cards   integer,           -- how many visible cards hold it
    length  double precision,  -- and their mean length, in terms
    weight  double precision   -- its inverse document frequency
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
