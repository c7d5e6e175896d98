create or replace function memdb.search(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0, prefer_valence double precision default 0
) returns setof memdb.hit
language sql stable rows 10 as $$
    select hit.*
    from memdb._recall(scope, query, embedding, k, as_of, max_event_id, channels, kinds, tags, metadata,
                       since, before, exact_scan, read_time, now, embedder, expand, prefer_valence) found,
         unnest(found.hits) hit
$$;

comment on function memdb.search is
    'The k best visible cards by vector, full text and substring. It never abstains: judge by evidence, not by score.';
