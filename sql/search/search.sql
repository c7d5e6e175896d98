create or replace function memdb.search(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0, prefer_valence double precision default 0, options jsonb default null
) returns setof memdb.hit
language sql stable rows 10 as $$
    -- These arguments are fixed. A new option comes through options, and so changes no signature.
    select hit.*
    from memdb._search(scope, query, embedding, jsonb_build_object(
        'k', k, 'as_of', as_of, 'max_event_id', max_event_id, 'channels', channels, 'kinds', kinds, 'tags', tags,
        'metadata', metadata, 'since', since, 'before', before, 'exact_scan', exact_scan, 'read_time', read_time, 'now', now,
        'embedder', embedder, 'expand', expand, 'prefer_valence', prefer_valence
    ) || memdb._checked_options(options)) found, unnest(found.hits) hit
$$;

comment on function memdb.search is
    'The k best visible cards by vector, full text and substring. It never abstains: judge by evidence, not by score.';
