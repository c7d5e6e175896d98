-- A stretch of both clocks: max_event_id in [known_from, known_until), and as_of in [since, until).
create type memdb._box as (
    known_from  bigint,
    known_until bigint,
    since       timestamptz,
    until       timestamptz
);

create type memdb.fault as (
    scope   text,
    part    text,
    card_id bigint,
    problem text
);
comment on type memdb.fault is 'A card whose rows in a derived table are missing, extra or wrong.';

create type memdb.scope_stats as (
    scope         text,
    head          bigint,
    events        bigint,
    facts         bigint,
    cards         bigint,
    effective     bigint,
    tombstones    bigint,
    erased        bigint,
    unembedded    bigint,
    journal_bytes bigint,
    derived_bytes bigint
);
comment on type memdb.scope_stats is 'How much a scope holds.';
