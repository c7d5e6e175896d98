create or replace function memdb.widen(
    scope text, card_ids bigint[], size integer default 7, k integer default null,
    as_of timestamptz default null, max_event_id bigint default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, earlier timestamptz default null,
    earlier_since timestamptz default null
) returns table (passage integer, card memdb.card)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._with_earlier(
        memdb._visibility_for(scope, as_of, max_event_id, since, before, kinds, tags, metadata), earlier, earlier_since);
    _card_id bigint;
    _window bigint[];
    _touched integer[];
    _windows integer := 0;
    -- In parallel: each card taken so far, and the passage that it is in.
    _taken bigint[] := '{}';
    _passages integer[] := '{}';
begin
    if size is null or size not between 1 and 101 then
        raise exception 'size is %', size using errcode = 'MD001', hint = 'Ask for windows of 1 to 101 turns.';
    end if;
    perform memdb._check_count('card_ids', cardinality(card_ids), 1000);
    foreach _card_id in array coalesce(card_ids, '{}') loop
        exit when _windows = k;
        -- With k, a card that is already shown leaves its window to the next one.
        continue when k is not null and _card_id = any (_taken);
        continue when not memdb._is_visible(_visibility, (memdb._existing_card(scope, _card_id)).id);
        _windows := _windows + 1;
        -- Of the windows that hold the card, the one with the most that is new and well ranked, then the most central.
        with turns as materialized (
            select id, distance, case when id = any (_taken) then 0 else
                1e-6 + coalesce((10.0 + array_position(card_ids, id)) ^ -2, 0)
            end as worth
            from (
                select n.card_id, n.distance from memdb._neighbours(_visibility, array[_card_id], size - 1) n
                union all
                select _card_id, 0
            ) n (id, distance)
        )
        select array_agg(t.id) into _window
        from generate_series(1 - size, 0) start join turns t on t.distance between start and start + size - 1
        group by start
        order by sum(t.worth) desc, count(*) desc, abs(start + (size - 1) / 2), start desc limit 1;

        _touched := _windows || array(select t.passage from unnest(_taken, _passages) t (id, passage) where t.id = any (_window));
        select array_agg(id), array_agg(case
            when t.passage is null or t.passage = any (_touched) then (select min(p) from unnest(_touched) p) else t.passage
        end) into _taken, _passages
        from unnest(_taken, _passages) t (id, passage) full join unnest(_window) w (id) using (id);
    end loop;

    return query
    select dense_rank() over (order by t.passage)::integer, c
    from unnest(_taken, _passages) t (id, passage), memdb._card(scope, t.id) c
    order by t.passage, c.valid_from, c.id;
end
$$;

comment on function memdb.widen is
    'Widens visible cards, best first, to windows of their threads, and merges those that overlap into passages.';
