create or replace function memdb.list_threads(
    scope text, as_of timestamptz default null, max_event_id bigint default null, cursor text default null, k integer default 50
) returns setof memdb.thread_summary
language plpgsql stable rows 50 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _page constant memdb._page := memdb._page_for(scope, as_of, max_event_id, cursor, k);
    _visibility constant memdb._visibility := memdb._visibility_for(scope, _page.as_of, _page.max_event_id);
begin
    return query
    select t.thread collate "default", t.card_id, t.text, t.valid_from, t.started_at, t.cards,
           case when lead(t.card_id) over newest_first is not null then memdb._cursor(_page, t.valid_from, t.card_id) end
    from (
        select t.*, c.text from (
            select * from (
                select s.thread, max(s.valid_from) as valid_from, min(s.valid_from) as started_at, count(*) as cards,
                       (array_agg(s.card_id order by s.valid_from desc, s.card_id desc))[1] as card_id
                from memdb.spans s
                where s.scope = list_threads.scope and s.thread is not null and memdb._span_is_visible(_visibility, row(s.*))
                group by s.thread
            ) t
            where (t.valid_from, t.card_id) < (_page.valid_from, _page.id)
            order by t.valid_from desc, t.card_id desc offset 0
        ) t, memdb._card(list_threads.scope, t.card_id) c
        where c.kind <> 'passage'
        order by t.valid_from desc, t.card_id desc limit _page.size + 1
    ) t
    window newest_first as (order by t.valid_from desc, t.card_id desc)
    order by t.valid_from desc, t.card_id desc limit _page.size;
end
$$;

comment on function memdb.list_threads is
    'A page of the threads, with the most lately continued first. Those of documents are left to memdb.documents.';
