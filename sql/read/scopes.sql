create or replace function memdb.scopes(prefix text default null, max_event_id bigint default null)
returns setof memdb.scope_summary
language plpgsql stable set search_path from current as $$
begin
    perform memdb._check_pin(max_event_id);
    return query
    select l.scope collate "default", clock.max_event_id, clock.recorded_at
    from memdb.locks l, memdb._clock(l.scope, null, scopes.max_event_id) clock
    where starts_with(l.scope, coalesce(prefix, '')) and clock.max_event_id > 0
    order by l.scope;
end
$$;

comment on function memdb.scopes is 'The scopes that have events. The prefix is literal text, not a pattern.';
