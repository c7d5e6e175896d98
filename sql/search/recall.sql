create or replace function memdb.recall(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, threshold double precision default null,
    embedder text default null, options jsonb default null
) returns setof memdb.hit
language sql stable rows 10 as $$
    select hit.*
    from memdb._search(scope, query, embedding, jsonb_build_object(
        'k', k, 'as_of', as_of, 'max_event_id', max_event_id, 'threshold', threshold, 'embedder', embedder
    ) || memdb._checked_options(options)) found, unnest(found.hits) hit
    where found.reason is null
$$;

comment on function memdb.recall is 'The hits of a search if one of them has enough evidence, and otherwise none.';
