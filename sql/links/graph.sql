create or replace function memdb.graph(
    scope text, card_ids bigint[], depth integer default 1, types text[] default null, k integer default 100,
    as_of timestamptz default null, max_event_id bigint default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, earlier timestamptz default null,
    earlier_since timestamptz default null
) returns setof memdb.link
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._with_earlier(
        memdb._visibility_for(scope, as_of, max_event_id, since, before, kinds, tags, metadata), earlier, earlier_since);
    _min_similarity constant double precision := memdb._settings(scope, _visibility.max_event_id) ->> 'link_similarity';
    -- In parallel: each card reached so far, and in how many steps.
    _reached bigint[];
    _steps integer[];
    _next integer := 1;
    _links_left integer := coalesce(k, 100);
    _link record;
begin
    perform memdb._check_ids('card_ids', card_ids, 1000), memdb._check_labels('types', types);
    if depth not between 1 and 10 or k not between 1 and 1000 then
        raise exception 'depth is %, and k is %', depth, k using errcode = 'MD001', hint = 'Walk 1 to 10 steps, for 1 to 1000 links.';
    end if;
    select array_agg(id order by place), array_agg(0) into _reached, _steps from (
        select memdb._visible_version(_visibility, (memdb._existing_card(scope, given.id)).fact) as id, min(given.place) as place
        from unnest(card_ids) with ordinality given (id, place)
        group by 1
    ) starts
    where id is not null;

    while _steps[_next] < coalesce(depth, 1) and _links_left > 0 loop
        for _link in
            select * from memdb._links_of(_visibility, memdb._existing_card(scope, _reached[_next]), types, _min_similarity) l
            where l.card_id <> all (_reached[:_next])  -- Those have listed their links already.
            order by l.is_automatic, l.weight desc, l.card_id, l.type, l.is_outgoing limit _links_left
        loop
            return next row(
                _steps[_next] + 1, _reached[_next], _link.type, _link.weight, _link.is_outgoing, _link.is_automatic,
                memdb._card(scope, _link.card_id)
            )::memdb.link;
            _links_left := _links_left - 1;
            if _link.card_id <> all (_reached) then
                _reached := _reached || _link.card_id;
                _steps := _steps || (_steps[_next] + 1);
            end if;
        end loop;
        _next := _next + 1;
    end loop;
end
$$;

comment on function memdb.graph is
    'Up to k links around the facts of these cards, nearest first. Both ends of each are the versions that hold.';
