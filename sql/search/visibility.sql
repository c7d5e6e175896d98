-- Checks a search's arguments, and gathers those that decide what it can see.
create or replace function memdb._visibility_for(
    scope text, as_of timestamptz, max_event_id bigint,
    since timestamptz default null, before timestamptz default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null
) returns memdb._visibility
language plpgsql stable as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
    _is_head boolean := true;
begin
    if jsonb_typeof(metadata) <> 'object' then
        raise exception 'the metadata filter is a JSON %, not an object', jsonb_typeof(metadata)
            using errcode = 'MD001', hint = 'Pass the names and values that a card''s metadata must contain.';
    end if;
    if num_nonnulls(kinds, tags, metadata) > 0 then
        perform memdb._check_labels('kinds', kinds), memdb._check_labels('tags', tags),
                memdb._check_json('metadata', metadata, 1000000);
    end if;
    if max_event_id is not null then
        _is_head := not exists (select from memdb.events e where e.scope = _visibility_for.scope and e.id > max_event_id);
    end if;
    return row(
        scope, _clock.as_of, _clock.max_event_id, _clock.present, null::timestamptz, since, before,
        num_nonnulls(kinds, tags, metadata) > 0, kinds, tags, metadata,
        _is_head and _clock.as_of >= _clock.recorded_at, max_event_id is not null,
        _clock.facts, _clock.has_threads, _clock.is_tended, null::timestamptz, _clock.has_threads and _clock.has_learned
    );
end
$$;

-- The visibility for a question about an earlier time, if there is one: a moment, or the period from earlier_since to it.
create or replace function memdb._with_earlier(visibility memdb._visibility, earlier timestamptz, earlier_since timestamptz default null)
returns memdb._visibility
language plpgsql immutable as $$
begin
    visibility.earlier := earlier;
    visibility.earlier_since := case when earlier is not null then least(earlier_since, earlier) end;
    visibility.is_latest := visibility.is_latest and earlier is null;
    return visibility;
end
$$;

create or replace function memdb._with_period(visibility memdb._visibility, period memdb.period) returns memdb._visibility
language sql immutable as $$
    select memdb._with_earlier(visibility, period.as_of, coalesce(period.since, '-infinity'))
$$;
