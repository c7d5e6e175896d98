-- The visible cards nearest to a unit vector, best first. There are always as many as asked for, if so many have vectors.
-- Here and below, an order that no sort may supply holds the planner to the index vectors_by_place.
create or replace function memdb._nearest(visibility memdb._visibility, unit halfvec, depth integer, exact_scan boolean)
returns memdb._candidate[]
language plpgsql stable set enable_sort = off as $$
declare
    _places text[] := '{waiting,copy}';
    _found memdb._candidate[];
    -- More than a short list needs: rows that await vacuum use up a walk's candidates, and this makes it go on.
    _wanted constant integer := greatest(depth, 32);
begin
    if not exact_scan and memdb._hnsw_is_quicker(visibility) then
        _found := case when coalesce(visibility.since, visibility.before) is not null then memdb._all_if_few_in_dates(visibility, unit) end;
        if _found is not null then
            _places := '{}';
        elsif visibility.is_latest then
            _found := array(
                select row('vector', w.card_id, w.similarity, null, null)::memdb._candidate
                from memdb._hnsw_scan(visibility, true, unit, _wanted) w
            );
        else
            _found := memdb._nearest_in_the_past(visibility, unit, _wanted);
        end if;
    end if;
    if _places <> '{}' and coalesce(cardinality(_found), 0) < _wanted then
        _places := '{waiting,copy,graph,near}';
        _found := null;
    end if;

    return array(
        select row('vector', card_id, score, rank() over (order by score desc), null)::memdb._candidate
        from (
            select f.card_id, f.score from unnest(_found) f
            union all
            select v.card_id, v.score
            from unnest(memdb._live_flags(visibility)) live_flag, unnest(_places) wanted (place),
            lateral (
                select v.card_id, -(v.embedding <#> unit) as score from memdb.vectors v
                where v.scope = visibility.scope and v.is_live = live_flag and v.place = wanted.place
                  and memdb._vector_is_visible(visibility, row(v.*))
                order by v.known_from
            ) v
            order by score desc, card_id desc limit depth
        ) pooled
    );
end
$$;

-- Every visible card between since and before, or null if those dates hold many. HNSW would walk far to meet a few.
create or replace function memdb._all_if_few_in_dates(visibility memdb._visibility, unit halfvec) returns memdb._candidate[]
language plpgsql stable as $$
declare
    _card_ids constant bigint[] := array(
        select c.id from memdb.cards c
        where c.scope = visibility.scope and isfinite(c.recorded_at)  -- as in cards_by_date
          and c.valid_from >= coalesce(visibility.since, '-infinity') and c.valid_from < coalesce(visibility.before, 'infinity')
          and c.id + 0 <= visibility.max_event_id
        order by c.valid_from limit 2000
    );
begin
    return case when cardinality(_card_ids) < 2000 then array(
        select row('vector', v.card_id, -(v.embedding <#> unit), null, null)::memdb._candidate from unnest(_card_ids) dated (id),
        lateral (
            select v.card_id, v.embedding from memdb.vectors v
            where v.scope = visibility.scope and v.card_id = dated.id and memdb._vector_is_visible(visibility, row(v.*)) limit 1
        ) v
    ) end;
end
$$;

-- Any version of a fact, in either graph, leads to the one that is visible. The walks widen until enough of those
-- are nearer than the point where a walk stopped. Null if they never are.
create or replace function memdb._nearest_in_the_past(visibility memdb._visibility, unit halfvec, wanted integer)
returns memdb._candidate[]
language plpgsql stable as $$
declare
    _breadth integer := greatest(wanted, 80);
    _found memdb._candidate[];
    _sure bigint;
begin
    for _attempt in 1 .. 3 loop
        with met as materialized (
            select is_live, l.fact, l.similarity
            from unnest('{t,f}'::boolean[]) is_live, memdb._nearest_facts(visibility, is_live, unit, _breadth) l
        ), resolved as (
            select v.card_id, -(v.embedding <#> unit) as similarity
            from (select distinct m.fact from met m) lead,
            lateral (
                select s.card_id from memdb.spans s
                where s.scope = visibility.scope and s.fact = lead.fact and s.known_until > visibility.max_event_id
                  and s.until > coalesce(visibility.earlier_since, visibility.as_of) and memdb._span_is_visible(visibility, row(s.*))
                limit 1
            ) s,
            lateral (
                select v.* from memdb.vectors v where v.scope = visibility.scope and v.card_id = s.card_id limit 1
            ) v
            where v.known_from <= visibility.max_event_id and v.place in ('graph', 'near')
        )
        select array_agg(row('vector', r.card_id, r.similarity, null, null)::memdb._candidate), count(*) filter (
            where r.similarity >= all (select min(m.similarity) from met m group by m.is_live having count(*) >= _breadth)
        ) into _found, _sure
        from resolved r;

        if cardinality(_found) >= wanted and _sure >= greatest(10, wanted / 8) then
            return _found;
        end if;
        _breadth := _breadth * 3;
    end loop;
    return null;
end
$$;

-- The facts of a graph's nearest vectors. A scope with few in that graph has them scanned.
create or replace function memdb._nearest_facts(visibility memdb._visibility, is_live boolean, unit halfvec, wanted integer)
returns table (fact uuid, similarity double precision)
language plpgsql stable rows 100 set enable_sort = off as $$
declare
    _met bigint := 0;
begin
    perform from memdb.vectors v
    where v.scope = visibility.scope and v.is_live = _nearest_facts.is_live and v.place = 'graph' order by v.known_from offset 500 limit 1;
    if found then
        return query select w.fact, w.similarity from memdb._hnsw_scan(visibility, is_live, unit, wanted) w;
        get diagnostics _met = row_count;
    end if;
    if _met < wanted then
        return query
        select * from (
            select v.fact, -(v.embedding <#> unit) from memdb.vectors v
            where v.scope = visibility.scope and v.is_live = _nearest_facts.is_live and v.place = 'graph' order by v.known_from
        ) scanned
        order by 2 desc limit wanted;
    end if;
end
$$;
