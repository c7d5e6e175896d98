-- Derived from the journal in the writer's transaction. An erased card has no row in any of these.
-- A primary key that starts with card_id cannot lure the planner into reading a whole scope. See also journal.sql.

-- The rule, worked out ahead: the card is effective for as_of in [since, until)
-- and max_event_id in [known_from, known_until).
create table memdb.spans (
    scope       text collate "C" not null,
    card_id     bigint not null,
    since       timestamptz not null,
    until       timestamptz not null,
    known_from  bigint not null,
    known_until bigint not null default 9223372036854775807,
    fact        uuid not null,
    valid_from  timestamptz not null,
    thread      text collate "C",
    primary key (card_id, scope, known_from, since)
);
create index spans_by_fact on memdb.spans (scope, fact, known_until, until) where fact is not null;
create index spans_by_thread on memdb.spans (scope, thread, valid_from, card_id) where thread is not null;

-- A card's spans in short. Postings and vectors carry a copy, so that a search seldom needs a join.
create type memdb._standing as (
    card_id    bigint,
    fact       uuid,
    has_key    boolean,
    is_live    boolean,      -- false once only a read of the past can see the card
    valid_from timestamptz,
    until      timestamptz,  -- it holds from valid_from until then; null if only the spans can tell
    ended_by   bigint        -- the event that set until: under an earlier pin, the card has no end
);

-- The inverted index behind BM25. A GIN index could not give a term's frequency without reading each card.
create table memdb.postings (
    card_id     bigint not null,
    valid_from  timestamptz not null,
    until       timestamptz,
    ended_by    bigint not null,
    occurrences smallint not null,
    card_length smallint not null,
    has_key     boolean not null,
    is_live     boolean not null,
    scope       text collate "C" not null,
    term        text collate "C" not null,
    primary key (scope, is_live, term, card_id) include (valid_from, until, ended_by, occurrences, card_length, has_key)
) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);  -- for index-only scans

-- Each card's text as the substring channel compares it, and the terms under which it is posted.
-- What a small scope writes is scanned, unless it supersedes something. So it seldom pays for the trigram index.
create table memdb.texts (
    scope      text collate "C" not null,
    card_id    bigint not null,
    is_scanned boolean not null,
    folded     text not null,
    terms      text[] not null,
    primary key (card_id, scope)
);
create index texts_by_scope on memdb.texts (scope, is_scanned) where is_scanned is not null;
-- Every substring search reads the whole pending list.
create index texts_by_trigram on memdb.texts using gin (folded gin_trgm_ops) with (gin_pending_list_limit = 512)
    where not is_scanned;

-- Unit vectors. sql/graph/place.sql explains the places, and sql/graph/build.sql adds the HNSW indexes.
create table memdb.vectors (
    scope      text collate "C" not null,
    card_id    bigint not null,
    fact       uuid not null,
    has_key    boolean not null,
    is_live    boolean not null,
    valid_from timestamptz not null,
    until      timestamptz,
    ended_by   bigint not null,
    known_from bigint not null,
    place      text collate "C" not null check (place in ('waiting', 'graph', 'copy', 'near')),
    embedding  halfvec not null,
    primary key (card_id, scope)
);
alter table memdb.vectors alter embedding set storage main;
create index vectors_by_place on memdb.vectors (scope, is_live, place, known_from) where is_live is not null;
create index vectors_by_digest on memdb.vectors (sha256(halfvec_send(embedding)), scope)
    where place = 'graph' and halfvec_send(embedding) is not null;
create index vectors_by_fact on memdb.vectors (fact, scope, card_id) where place = 'graph' and not is_live and fact is not null;

-- The model that the store is changing to, if any. sql/reembed/ adds a table for its vectors.
create table memdb.next_embedder (
    only_row       boolean primary key default true check (only_row),
    name           text not null,
    dimensions     integer not null,
    staged_through bigint not null default 0  -- every card up to this id has its new vector
);

-- The order that the HNSW indexes give, and how many of their candidates it takes to get one right.
-- Building the indexes replaces both, which is why they are not in sql/.
create function memdb._distance(embedding halfvec, unit halfvec) returns double precision
language sql immutable as 'select embedding <#> unit';
create function memdb._oversampling() returns integer language sql immutable as 'select 1';
