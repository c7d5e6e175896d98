create or replace function memdb.remember(
    scope text, text text, key text default null, value jsonb default null,
    valid_from timestamptz default null, valid_until timestamptz default null, embedding real[] default null,
    kind text default null, tags text[] default null, metadata jsonb default null,
    importance double precision default null, thread text default null,
    idempotency_key text default null, expected_id bigint default null,
    sources bigint[] default null, embedder text default null
) returns bigint
language sql as $$
    select (w.card).id
    from memdb._write(
        row(null, scope, key, text, value, valid_from, valid_until, null,
            kind, tags, metadata, importance, thread, sources)::memdb.card,
        embedding, embedder, idempotency_key, expected_id
    ) w
$$;

comment on function memdb.remember is
    'Appends a card and returns its id. A keyed card that says what already holds returns the existing id.';
