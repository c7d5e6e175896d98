-- The part of the journal that tends a memory. None of it decides what is true, and an erasure deletes its rows.

-- A link joins two facts, whichever versions it named. With no weight it removes those between them: of its type, or all.
create table memdb.links (
    scope   text collate "C" not null,
    id      bigint not null,
    at      timestamptz not null,
    card_id bigint not null,
    to_id   bigint not null,
    fact    uuid not null,
    to_fact uuid not null,
    weight  double precision,
    type    text,
    primary key (scope, id)
);
create index links_by_fact on memdb.links (scope, fact, to_fact) where fact is not null;
create index links_by_target on memdb.links (scope, to_fact, fact) where to_fact is not null;

create table memdb.uses (
    scope   text collate "C" not null,
    id      bigint not null,
    at      timestamptz not null,
    card_id bigint not null,
    fact    uuid not null,
    times   integer not null,
    primary key (scope, id, card_id)
);
create index uses_by_fact on memdb.uses (scope, fact, at, id) where fact is not null;

-- An outcome lies where its card's vector does. One for bare text has a card that never holds.
create table memdb.outcomes (
    scope   text collate "C" not null,
    id      bigint not null,
    at      timestamptz not null,
    card_id bigint not null,
    reward  double precision not null,
    primary key (scope, id)
);

-- The newest row has all that differs from the defaults.
create table memdb.configurations (
    scope    text collate "C" not null,
    id       bigint not null,
    settings jsonb not null,
    primary key (scope, id)
);

-- Derived from the cards of kind 'insight': a row for each of their sources, under the source's fact.
create table memdb.folds (
    scope      text collate "C" not null,
    fact       uuid not null,
    source_id  bigint not null,
    insight_id bigint not null,
    primary key (scope, fact, source_id, insight_id)
);

-- Not history, but how processes agree on who runs a scope's next pass of sleep.
create table memdb.passes (
    scope       text collate "C" primary key,
    started_at  timestamptz not null,
    finished_at timestamptz,
    error       text
);

create type memdb.link as (
    depth        integer,
    from_id      bigint,
    type         text,
    weight       double precision,
    is_outgoing  boolean,
    is_automatic boolean,
    card         memdb.card
);
comment on type memdb.link is 'A step from the card from_id to a linked one.';

create type memdb.status as (
    card_id      bigint,
    state        text,
    strength     double precision,
    uses         bigint,
    last_used_at timestamptz,
    insight_id   bigint
);
comment on type memdb.status is 'How a card stands in ranking: working, consolidated or archived, and how strong.';

create type memdb.cluster as (
    card_ids   bigint[],
    summary    text,
    insight_id bigint
);
comment on type memdb.cluster is 'Similar cards, and the insight that sleep makes of them.';
