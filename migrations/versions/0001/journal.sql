-- The journal. Scope leads every key, and collates as bytes: it is only ever compared exactly.
-- On a nearly empty table every index looks as good as another, and a cached plan outlives that. So a second index
-- has a condition that is always true, but which only a query that names its column implies.

create sequence memdb.event_ids;

-- A scope's write lock. The row names the last transaction that took it.
create table memdb.locks (
    scope     text collate "C" primary key,
    holder    xid8 not null,
    held_from timestamptz not null,
    channel   text  -- see memdb.set_notify
) with (fillfactor = 50);

-- One row for each event of any type.
create table memdb.events (
    scope       text collate "C" not null,
    id          bigint not null,
    recorded_at timestamptz not null,
    facts       bigint not null,  -- keys and unkeyed cards so far: the scope's size under any pin, in one probe
    has_threads boolean not null,
    is_tended   boolean not null,  -- has had a use, an outcome, an insight or a setting: if not, search looks for none
    type        text not null,
    recorded_by text not null,
    primary key (scope, id)
);
create index events_by_id on memdb.events (id) where facts >= 0;

create table memdb.cards (
    scope       text collate "C" not null,
    id          bigint not null,
    key         text,
    text        text,
    value       jsonb,
    valid_from  timestamptz not null,
    valid_until timestamptz,
    recorded_at timestamptz not null,
    kind        text,
    tags        text[],
    metadata    jsonb,
    importance  double precision,
    thread      text,
    sources     bigint[],
    fact        uuid not null,  -- the key's hash, which outlives erasure; without a key, the id
    erased_by   bigint,         -- the erase event that left this stub
    primary key (scope, id),
    constraint only_stubs_lack_text check ((text is null) = (erased_by is not null)),
    constraint stubs_are_empty check (
        erased_by is null or num_nonnulls(key, value, kind, tags, metadata, importance, thread, sources) = 0
    )
);
create index cards_by_fact on memdb.cards (scope, fact, valid_from, id) where fact is not null;
create index cards_by_erasure on memdb.cards (scope, erased_by) where erased_by is not null;

-- With a card_id, a retraction. Without one, the end of the whole fact.
create table memdb.tombstones (
    scope       text collate "C" not null,
    id          bigint not null,
    card_id     bigint,
    key         text,
    at          timestamptz not null,
    recorded_at timestamptz not null,
    reason      text,
    fact        uuid not null,
    primary key (scope, id)
);
create index tombstones_by_fact on memdb.tombstones (scope, fact, card_id, at) where fact is not null;

-- What each idempotency key answered. An erasure clears content_hash.
create table memdb.receipts (
    scope        text collate "C" not null,
    key_hash     uuid not null,
    content_hash uuid,
    event_id     bigint not null,
    primary key (scope, key_hash)
);
create index receipts_by_event on memdb.receipts (scope, event_id) where event_id is not null;

-- The model that fills the store: no row until the first vector, and no name while only SQL callers send them.
create table memdb.embedder (
    only_row   boolean primary key default true check (only_row),
    name       text,
    dimensions integer not null
);

comment on table memdb.cards is 'Append-only: every statement ever remembered. Read it through memdb.effective.';
comment on table memdb.tombstones is 'Append-only: retractions of cards and ends of facts.';

-- The evidence that an answer needs in a scope, with one model or (null) with none. The newest row counts.
create table memdb.calibrations (
    scope     text collate "C" not null,
    id        bigint not null,
    embedder  text,
    threshold double precision,
    primary key (scope, id)
);
