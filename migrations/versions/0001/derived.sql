-- Derived from the journal in the writer's transaction. An erased card has no row in any of these.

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
    primary key (scope, card_id, known_from, since)
);
create index spans_by_fact on memdb.spans (scope, fact, known_until, until);
create index spans_by_thread on memdb.spans (scope, thread, valid_from, card_id) where thread is not null;

-- The inverted index behind BM25. A GIN index could not give a term's frequency without reading each card.
create table memdb.postings (
    scope       text collate "C" not null,
    term        text collate "C" not null,
    card_id     bigint not null,
    occurrences integer not null,
    card_length integer not null,
    primary key (scope, term, card_id) include (occurrences, card_length)
);

-- Each card's text as the substring channel compares it.
create table memdb.folded_texts (
    scope   text collate "C" not null,
    card_id bigint not null,
    folded  text not null,
    primary key (scope, card_id)
);
create index folded_texts_by_trigram on memdb.folded_texts using gin (folded gin_trgm_ops);

-- Unit vectors. Tier 'graph' is in the HNSW index, which is made once the dimensions are known;
-- 'flat' is scanned exactly; 'past' can only be effective for a read of the past.
create table memdb.vectors (
    scope      text collate "C" not null,
    card_id    bigint not null,
    known_from bigint not null,
    tier       text not null check (tier in ('flat', 'graph', 'past')),
    embedding  halfvec not null,
    primary key (scope, card_id)
);
alter table memdb.vectors alter embedding set storage main;
create index vectors_flat on memdb.vectors (scope, card_id) where tier = 'flat';
