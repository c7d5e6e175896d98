-- A scope's nearest vectors in the live or the past graph. For a read of the present, only visible ones count.
-- The settings are put back by hand because a SET clause for them would keep an ordinary role from restoring a dump.
create or replace function memdb._hnsw_scan(visibility memdb._visibility, is_live boolean, unit halfvec, wanted integer)
returns table (card_id bigint, fact uuid, similarity double precision)
language plpgsql stable rows 100 set enable_sort = off as $$
declare
    _callers_breadth constant text := current_setting('hnsw.ef_search');
    _callers_scan constant text := current_setting('hnsw.iterative_scan');
    _ignored text;
begin
    wanted := wanted * memdb._oversampling();
    _ignored := set_config('hnsw.ef_search', least(greatest(wanted, _callers_breadth::integer, 80), 1000)::text, true)
        || set_config('hnsw.iterative_scan', 'relaxed_order', true);
    -- Two statements, since each index has a condition of its own.
    if is_live then
        return query
        select v.card_id, v.fact, -(v.embedding <#> unit) from memdb.vectors v
        where v.place = 'graph' and v.is_live and v.scope = visibility.scope
          and (not visibility.is_latest or memdb._vector_is_visible(visibility, row(v.*)))
        order by memdb._distance(v.embedding, unit) limit wanted;
    else
        return query
        select v.card_id, v.fact, -(v.embedding <#> unit) from memdb.vectors v
        where v.place = 'graph' and not v.is_live and v.scope = visibility.scope
        order by memdb._distance(v.embedding, unit) limit wanted;
    end if;
    _ignored := set_config('hnsw.ef_search', _callers_breadth, true) || set_config('hnsw.iterative_scan', _callers_scan, true);
end
$$;

-- Scopes share the graphs, so the smaller a scope's part of them, the longer a walk takes to meet its vectors.
-- A pin is there to be repeatable, which only a scan is, so a pinned read puts up with a slower one.
create or replace function memdb._hnsw_is_quicker(visibility memdb._visibility) returns boolean
language plpgsql stable as $$
begin
    if not memdb._is_large(visibility.facts / case when visibility.is_pinned then 5 else 1 end) then
        return false;
    end if;
    return exists (
        select from pg_class graph
        where graph.oid = to_regclass('memdb.live_graph') and visibility.facts ^ 2 >= 1000 * graph.reltuples
    );
end
$$;
