-- A question's time, as one search reads it: counted from the read's own now, in the scope's zone, and never overruling
-- an argument.
create or replace function memdb._period_for(
    visibility memdb._visibility, query text, present timestamptz, as_of timestamptz
) returns memdb.period
language plpgsql stable as $$
declare
    _period memdb.period;
    _settings jsonb := memdb._default_settings();
begin
    if visibility.since is null and visibility.before is null and memdb._may_name_time(query) then
        if visibility.is_tended then
            _settings := memdb._settings(visibility.scope, visibility.max_event_id);
        end if;
        _period := memdb._read_time(query, coalesce(as_of, present), _settings ->> 'timezone');
        _period.as_of := case when as_of is null then _period.as_of end;
    end if;
    return _period;
end
$$;
