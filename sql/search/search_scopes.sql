create or replace function memdb.search_scopes(
    scopes text[], query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_ids bigint[] default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0, prefer_valence double precision default 0, options jsonb default null
) returns setof memdb.hit
language plpgsql stable rows 10 set search_path from current as $$
begin
    perform memdb._check_count('scopes', cardinality(scopes), 1000);
    if coalesce(cardinality(scopes), 0) = 0 then
        raise exception 'scopes is empty' using errcode = 'MD001', hint = 'Name at least one scope.';
    elsif cardinality(max_event_ids) <> cardinality(scopes) then
        raise exception 'there are % scopes and % max_event_ids', cardinality(scopes), cardinality(max_event_ids)
            using errcode = 'MD001', hint = 'Give one pin for each scope, or null for one that is not pinned.';
    end if;

    -- Scores are ranks within a scope, so the lists merge by evidence. Each keeps its own order:
    -- a hit counts for as much as the best one at or below it.
    return query
    select (hit).* from (
        select f.hits[n] as hit, n, s.place, max(f.hits[n].evidence) over (partition by s.scope order by n desc) as worth
        from (
            select u.scope, min(u.pin) as pin, min(u.place) as place
            from unnest(scopes, max_event_ids) with ordinality u (scope, pin, place)
            group by u.scope
        ) s,
        lateral (
            select array(select h from memdb.search(
                s.scope, query, embedding, k, as_of, s.pin, channels, kinds, tags, metadata,
                since, before, exact_scan, read_time, now, embedder, expand, prefer_valence, options) h) offset 0
        ) f (hits),
        generate_subscripts(f.hits, 1) n
    ) merged
    order by worth desc, (hit).score desc, n, place
    limit coalesce((options ->> 'k')::integer, k, 10);
end
$$;

comment on function memdb.search_scopes is 'One search over several scopes, such as a user''s and the team''s.';
