-- Below this many facts an exact scan is as quick as HNSW, and writes need not pay for the graph.
create or replace function memdb._is_large(facts bigint) returns boolean
language sql immutable as $$
    select facts >= 2000
$$;

create or replace function memdb._scope_is_large(scope text) returns boolean
language plpgsql stable as $$
begin
    return (select memdb._is_large(e.facts) from memdb.events e where e.scope = _scope_is_large.scope order by e.id desc limit 1);
end
$$;

-- Where a vector of a large scope belongs. Until it gets there it is 'waiting', and every search scans it.
--   graph  In HNSW. Live cards have a graph to themselves, since old versions would use up its candidates.
--   near   An old version that is found through another of its fact in the graph. It has to be all but the same,
--          since other facts may be very close too, unless its fact has so many nodes that they would crowd others out.
--   copy   Scanned: HNSW keeps ten equal vectors in one node, but more of them trap a search.
create or replace function memdb._place(scope text, fact uuid, is_live boolean, unit halfvec) returns text
language plpgsql stable as $$
declare
    _digest constant bytea := sha256(halfvec_send(unit));
begin
    if not is_live then
        perform from (
            select v.embedding from memdb.vectors v
            where v.fact = _place.fact and v.scope = _place.scope and v.place = 'graph' and not v.is_live
            order by v.card_id desc limit 32
        ) version
        having max(-(version.embedding <#> unit)) >= case when count(*) < 32 then 0.997 else 0.9 end;
        if found then
            return 'near';
        end if;
    end if;
    perform from (
        select v.scope, v.is_live from memdb.vectors v
        where sha256(halfvec_send(v.embedding)) = _digest and v.scope = _place.scope and v.place = 'graph'
        offset 0
    ) twin
    where twin.is_live = _place.is_live offset 9;
    return case when found then 'copy' else 'graph' end;
end
$$;

-- Moves up to so many waiting vectors of a large scope to their place, and returns how many.
create or replace function memdb._place_waiting_vectors(
    scope text, most bigint, patient boolean, live_flags boolean[] default '{t,f}'
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off
set enable_sort = off as $$
declare
    _vector memdb.vectors;
    _card_id bigint;
    _moved bigint := 0;
begin
    perform memdb._lock(scope);
    if memdb._scope_is_large(scope) is not true then
        return 0;
    end if;
    foreach _card_id in array array(
        select v.card_id
        from unnest(live_flags) live_flag,
        lateral (
            select v.card_id from memdb.vectors v
            where v.scope = _place_waiting_vectors.scope and v.is_live = live_flag and v.place = 'waiting' order by v.known_from limit most
        ) v
        limit most
    ) loop
        select * into _vector from memdb.vectors v where v.scope = _place_waiting_vectors.scope and v.card_id = _card_id;
        _vector.place := memdb._place(scope, _vector.fact, _vector.is_live, _vector.embedding);
        update memdb.vectors v set place = _vector.place where v.scope = _place_waiting_vectors.scope and v.card_id = _card_id;
        _moved := _moved + 1;
    end loop;
    -- A worker of a cluster cannot create an index: there, memdb maintain does.
    if not memdb._has_hnsw() and not memdb._is_distributed() then
        perform memdb._ensure_hnsw(patient);
    end if;
    return _moved;
end
$$;

-- One short step after a long document. It moves vectors only while a search would scan more than it does in a small scope.
create or replace function memdb._place_surplus_vectors(scope text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _crowded boolean[];
begin
    perform memdb._authorize(scope, 'write');
    if memdb._scope_is_large(scope) is not true then
        return 0;
    end if;
    select array_agg(live_flag) into _crowded
    from unnest('{t,f}'::boolean[]) live_flag,
    lateral (
        select count(*) from memdb.vectors v
        where v.scope = _place_surplus_vectors.scope and v.is_live = live_flag and v.place = 'waiting'
    ) waiting
    where memdb._is_large(waiting.count);
    return case when _crowded is null then 0 else memdb._place_waiting_vectors(scope, 200, false, _crowded) end;
end
$$;
