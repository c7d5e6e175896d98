-- Public result types. Users' views depend on them, so a later revision may only add attributes.

create type memdb.card as (
    id          bigint,
    scope       text,
    key         text,
    text        text,
    value       jsonb,
    valid_from  timestamptz,
    valid_until timestamptz,
    recorded_at timestamptz,
    kind        text,
    tags        text[],
    metadata    jsonb,
    importance  double precision,
    thread      text,
    sources     bigint[]
);
comment on type memdb.card is 'One immutable statement.';

create type memdb.hit as (
    id             bigint,
    scope          text,
    key            text,
    text           text,
    value          jsonb,
    valid_from     timestamptz,
    valid_until    timestamptz,
    recorded_at    timestamptz,
    kind           text,
    tags           text[],
    metadata       jsonb,
    importance     double precision,
    thread         text,
    sources        bigint[],
    score          double precision,
    vector_rank    integer,
    text_rank      integer,
    substring_rank integer,
    similarity     double precision,
    coverage       double precision,
    evidence       double precision,
    is_current     boolean,
    strength       double precision,
    valence        double precision,
    valence_confidence double precision
);
comment on type memdb.hit is 'A card found by search, with its ranks and the evidence that it answers the query.';

create type memdb.event as (
    id          bigint,
    scope       text,
    type        text,
    recorded_at timestamptz,
    recorded_by text,
    key         text,
    text        text,
    value       jsonb,
    valid_from  timestamptz,
    valid_until timestamptz,
    kind        text,
    tags        text[],
    metadata    jsonb,
    importance  double precision,
    thread      text,
    sources     bigint[],
    card_id     bigint,
    at          timestamptz,
    reason      text,
    erased_ids  bigint[],
    details     jsonb
);
comment on type memdb.event is 'An entry of the journal. Its type says which of the other attributes it has.';

create type memdb.scope_summary as (
    scope       text,
    head        bigint,
    recorded_at timestamptz
);
comment on type memdb.scope_summary is 'A scope, with the id and time of its newest event.';

create type memdb.period as (
    phrase text,
    since  timestamptz,
    before timestamptz,
    as_of  timestamptz
);
comment on type memdb.period is 'How a time named in a question was read.';
