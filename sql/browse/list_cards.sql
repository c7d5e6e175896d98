create or replace function memdb.list_cards(
    scope text, kinds text[] default null, tags text[] default null, metadata jsonb default null,
    key_prefix text default null, thread text default null, contains text default null,
    since timestamptz default null, before timestamptz default null,
    as_of timestamptz default null, max_event_id bigint default null, cursor text default null, k integer default 50
) returns setof memdb.listed_card
language plpgsql stable rows 50 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _page constant memdb._page := memdb._page_for(scope, as_of, max_event_id, cursor, k);
    _filters constant memdb._visibility :=
        memdb._visibility_for(scope, _page.as_of, _page.max_event_id, since, before, kinds, tags, metadata);
    _visibility memdb._visibility := _filters;
    _words text;
begin
    _visibility.is_filtered := false;  -- The card is at hand here, so its filters need no second probe.
    if contains <> '' then
        _words := memdb._sought_words('contains', contains);
        perform memdb._check_rebuilt(scope);
    end if;
    return query
    select memdb._card(list_cards.scope, c.id),
           case when lead(c.id) over newest_first is not null then memdb._cursor(_page, c.valid_from, c.id) end
    from (
        select c.id, c.valid_from from (
            select c.id, c.valid_from from memdb.cards c
            where c.scope = list_cards.scope and isfinite(c.recorded_at) and c.erased_by is null and (c.valid_from, c.id) < (_page.valid_from, _page.id)
              and c.valid_from between coalesce(since, '-infinity') and least(_page.as_of, before)
              and memdb._meets_filters(_filters, c.kind, c.tags, c.metadata)
              and (key_prefix is null or starts_with(c.key, key_prefix))
              and (list_cards.thread is null or c.thread = list_cards.thread)
            order by c.valid_from desc, c.id desc offset 0
        ) c
        where (_words is null or (
            select strpos(t.normalized, _words) > 0 from memdb.texts t where t.scope = list_cards.scope and t.card_id = c.id
        )) and exists (
            select from memdb.spans s
            where s.scope = list_cards.scope and s.card_id = c.id and memdb._span_is_visible(_visibility, row(s.*)) offset 0
        )
        order by c.valid_from desc, c.id desc limit _page.size + 1
    ) c
    window newest_first as (order by c.valid_from desc, c.id desc)
    order by c.valid_from desc, c.id desc limit _page.size;
end
$$;

comment on function memdb.list_cards is
    'A page of the cards that hold, newest first. Pass the last row''s cursor for the next page: it is null at the end.';
