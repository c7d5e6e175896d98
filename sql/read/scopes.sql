create or replace function memdb.scopes(prefix text default null, max_event_id bigint default null)
returns setof memdb.scope_summary
language plpgsql stable security definer set search_path from current as $$
begin
    perform memdb._check_pin(null, max_event_id);
    return query
    select l.scope collate "default", head.id, head.recorded_at
    from memdb.locks l,
    lateral (
        select e.id, e.recorded_at from memdb.events e
        where e.scope = l.scope and e.id <= coalesce(max_event_id, 9223372036854775807)
        order by e.id desc limit 1
    ) head
    where starts_with(l.scope, coalesce(prefix, '')) and memdb._permits(l.scope, 'read')
    order by l.scope;
end
$$;

comment on function memdb.scopes is 'The scopes that have events, and that the caller may read. The prefix is literal text, not a pattern.';
