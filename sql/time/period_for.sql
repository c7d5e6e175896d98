-- A question's time, as one search reads it: counted from the read's own now, and never overruling an argument.
create or replace function memdb._period_for(
    query text, present timestamptz, as_of timestamptz, since timestamptz, before timestamptz
) returns setof memdb.period
language sql stable as $$
    select p.phrase, p.since, p.before, case when _period_for.as_of is null then p.as_of end
    from memdb.read_time(query, coalesce(_period_for.as_of, present)) p
    where _period_for.since is null and _period_for.before is null
$$;
