-- Every option of a search. memdb._search reads its JSON argument into one, so an attribute is all that a new one needs.
create type memdb._search_options as (
    k              integer,
    as_of          timestamptz,
    max_event_id   bigint,
    channels       text[],
    kinds          text[],
    tags           text[],
    metadata       jsonb,
    since          timestamptz,
    before         timestamptz,
    exact_scan     boolean,
    read_time      boolean,
    now            timestamptz,
    embedder       text,
    expand         double precision,
    prefer_valence double precision
);
