create or replace function memdb.list_keys(
    scope text, prefix text default null, as_of timestamptz default null, max_event_id bigint default null,
    cursor text default null, k integer default 50
) returns setof memdb.key_summary
language plpgsql stable rows 50 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _page constant memdb._page := memdb._page_for(scope, as_of, max_event_id, cursor, k);
begin
    -- A key takes its place by its newest version, whether or not that still holds.
    return query
    select newest.key, coalesce(held.id, newest.id), coalesce(held.text, newest.text),
           coalesce(held.valid_from, newest.valid_from), held.id is not null,
           (
               select count(*) from memdb.cards v
               where v.scope = list_keys.scope and v.fact = newest.fact and v.erased_by is null
                 and v.id <= _page.max_event_id and v.valid_from <= _page.as_of
           ),
           case when lead(newest.id) over newest_first is not null then memdb._cursor(_page, newest.valid_from, newest.id) end
    from (
        select c.* from (
            select c.id, c.key, c.text, c.valid_from, c.fact from memdb.cards c
            where c.scope = list_keys.scope and isfinite(c.recorded_at) and c.erased_by is null and (c.valid_from, c.id) < (_page.valid_from, _page.id)
              and c.valid_from <= _page.as_of and c.id + 0 <= _page.max_event_id and starts_with(c.key, coalesce(prefix, ''))
            order by c.valid_from desc, c.id desc offset 0
        ) c
        where not exists (
            select from memdb.cards later
            where later.scope = list_keys.scope and later.fact = c.fact and (later.valid_from, later.id) > (c.valid_from, c.id)
              and later.erased_by is null and later.id <= _page.max_event_id and later.valid_from <= _page.as_of
            offset 0
        )
        order by c.valid_from desc, c.id desc limit _page.size + 1
    ) newest
    left join lateral memdb.get(list_keys.scope, newest.key, _page.as_of, _page.max_event_id) held on true
    window newest_first as (order by newest.valid_from desc, newest.id desc)
    order by newest.valid_from desc, newest.id desc limit _page.size;
end
$$;

comment on function memdb.list_keys is
    'A page of the keys, those of ended facts too, with the most lately changed first. The prefix is literal text.';
