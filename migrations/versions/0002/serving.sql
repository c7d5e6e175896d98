-- Each row of a listing has the cursor that resumes after it. The last row of the last page has none.
create type memdb.listed_card as (
    card   memdb.card,
    cursor text
);
comment on type memdb.listed_card is 'A card in a listing.';

create type memdb.key_summary as (
    key        text,
    card_id    bigint,
    text       text,
    valid_from timestamptz,
    is_current boolean,
    versions   bigint,
    cursor     text
);
comment on type memdb.key_summary is 'A key, with the version that holds or, if the fact has ended, its last.';

create type memdb.thread_summary as (
    thread     text,
    card_id    bigint,
    text       text,
    valid_from timestamptz,
    started_at timestamptz,
    cards      bigint,
    cursor     text
);
comment on type memdb.thread_summary is 'A conversation, with its last card.';

-- Where a page starts: the listing's two clocks, and the (valid_from, id) that its rows sort before.
create type memdb._page as (
    as_of        timestamptz,
    max_event_id bigint,
    valid_from   timestamptz,
    id           bigint,
    size         integer
);

-- In a block, since Citus would send its workers the whole script.
do $$
begin
    -- For the HTTP server. A revoked token keeps its row, so that the server never opens up again.
    create table memdb.tokens (
        id         bigint generated always as identity primary key,
        hash       text not null unique,
        name       text,
        scopes     text[],  -- null for all
        level      text not null,
        created_at timestamptz not null default now(),
        revoked_at timestamptz
    );
end
$$;
