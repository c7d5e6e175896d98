-- All that a client needs to answer or abstain, in one call: the threshold, the question's time, and the hits.
-- With no hits, there is one row whose hit is null.
create or replace function memdb._recall(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0
) returns table (threshold double precision, period memdb.period, hit memdb.hit)
language plpgsql stable set search_path from current set plan_cache_mode = force_generic_plan as $$
begin
    threshold := memdb.threshold(scope, embedder, max_event_id);
    if read_time is not false and memdb._may_name_time(query) then
        period := memdb._period_for(query, coalesce(now, (memdb._clock(scope, null, max_event_id)).present), as_of, since, before);
    end if;
    for hit in
        select * from memdb.search(scope, query, embedding, k, as_of, max_event_id, channels, kinds, tags, metadata,
                                   since, before, exact_scan, read_time, now, embedder, expand)
    loop
        return next;
    end loop;
    if not found then
        return next;
    end if;
end
$$;
