create or replace function memdb.stats(scope text) returns setof memdb.scope_stats
language plpgsql stable rows 1 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, null, null);
begin
    return query
    select stats.scope, _clock.max_event_id, e.count, c.facts, c.count - c.erased, s.effective, t.count, c.erased,
           c.count - c.erased - v.count,
           e.bytes + c.bytes + t.bytes, s.bytes + p.bytes + x.bytes + v.bytes
    from (
        select count(*), coalesce(sum(pg_column_size(row(e.*))), 0) as bytes from memdb.events e where e.scope = stats.scope
    ) e, (
        select count(*), count(distinct c.fact) filter (where c.erased_by is null) as facts, count(c.erased_by) as erased,
               coalesce(sum(pg_column_size(row(c.*))), 0) as bytes
        from memdb.cards c where c.scope = stats.scope
    ) c, (
        select count(*), coalesce(sum(pg_column_size(row(t.*))), 0) as bytes from memdb.tombstones t where t.scope = stats.scope
    ) t, (
        select count(*) filter (
                   where s.known_until > _clock.max_event_id and s.since <= _clock.as_of and s.until > _clock.as_of
               ) as effective,
               coalesce(sum(pg_column_size(row(s.*))), 0) as bytes
        from memdb.spans s where s.scope = stats.scope and s.fact >= memdb._least_fact()
    ) s, (
        select coalesce(sum(pg_column_size(row(p.*))), 0) as bytes from memdb.postings p where p.scope = stats.scope
    ) p, (
        select coalesce(sum(pg_column_size(row(x.*))), 0) as bytes from memdb.texts x
        where x.scope = stats.scope and x.is_scanned = any ('{f,t}')
    ) x, (
        select count(*), coalesce(sum(pg_column_size(row(v.*))), 0) as bytes from memdb.vectors v
        where v.scope = stats.scope and v.is_live = any ('{f,t}')
    ) v;
end
$$;

comment on function memdb.stats is 'One row: a scope''s facts, versions, cards awaiting a vector, and the size of its rows.';
