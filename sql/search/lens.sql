-- Checks a search's arguments, and gathers those that decide what it can see.
create or replace function memdb._lens_for(
    scope text, as_of timestamptz, max_event_id bigint, earlier timestamptz,
    since timestamptz, before timestamptz, kinds text[], tags text[], metadata jsonb
) returns memdb._lens
language plpgsql stable as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
begin
    if jsonb_typeof(metadata) <> 'object' then
        raise exception 'the metadata filter is a JSON %, not an object', jsonb_typeof(metadata)
            using errcode = 'MD001', hint = 'Pass the names and values that a card''s metadata must contain.';
    end if;
    return row(
        scope, _clock.as_of, _clock.max_event_id, _clock.facts,
        max_event_id is null and earlier is null and _clock.as_of >= _clock.recorded_at,
        earlier, coalesce(since, '-infinity'), coalesce(before, 'infinity'), kinds, tags, metadata
    );
end
$$;
