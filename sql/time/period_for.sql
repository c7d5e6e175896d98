-- A question's time, as one search reads it: counted from the read's own now, and never overruling an argument.
create or replace function memdb._period_for(
    query text, present timestamptz, as_of timestamptz, since timestamptz, before timestamptz
) returns memdb.period
language plpgsql stable as $$
declare
    _period memdb.period;
begin
    if since is null and before is null and memdb._may_name_time(query) then
        select * into _period from memdb.read_time(query, coalesce(as_of, present));
        _period.as_of := case when as_of is null then _period.as_of end;
    end if;
    return _period;
end
$$;
