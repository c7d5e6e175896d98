-- All that decides which cards a search can see.
drop type if exists memdb._lens cascade;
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
