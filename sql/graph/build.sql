create or replace function memdb._has_graphs() returns boolean
language sql stable as $$
    select to_regclass('memdb.live_graph') is not null
$$;

-- The graphs are made when the first scope grows large, so a first import gets a bulk build, which is far quicker.
-- Readers go on meanwhile, but writers wait. If one is in the way, a later write tries again; searches scan till then.
-- It runs as the owner, who alone may create an index.
create or replace function memdb._build_graphs(patient boolean) returns void
language plpgsql security definer set search_path from current
set lock_timeout = '5s' set maintenance_work_mem = '64MB' set max_parallel_maintenance_workers = 2 as $$
declare
    _dimensions constant integer := (select e.dimensions from memdb.embedder e);
    _nodes bigint;
begin
    if _dimensions is null or memdb._has_graphs() then
        return;
    end if;
    if memdb._is_distributed() then
        perform set_config('citus.multi_shard_modify_mode', 'sequential', true);
    end if;
    execute 'lock memdb.vectors in share mode' || case when patient then '' else ' nowait' end;
    if memdb._has_graphs() then  -- Another writer got there first.
        return;
    end if;

    -- A build that outgrows its memory slows to a crawl. Before 0.8.2, a parallel one can overflow a buffer.
    _nodes := (select count(*) from memdb.vectors v where v.place = 'graph');
    perform set_config('maintenance_work_mem', least(64 + _nodes * (2 * _dimensions + 800) / 2^20, 2048)::integer || 'MB', true);
    perform set_config('max_parallel_maintenance_workers', '0', true) from pg_extension
    where extname = 'vector' and string_to_array(extversion, '.')::integer[] < '{0,8,2}';

    execute format($ddl$
        create or replace function memdb._point(embedding halfvec) returns halfvec
        language sql immutable as 'select embedding::halfvec(%s)'
    $ddl$, _dimensions);
    execute format($ddl$
        create index live_graph on memdb.vectors using hnsw ((embedding::halfvec(%s)) halfvec_ip_ops)
        with (m = 16, ef_construction = 128) where place = 'graph' and is_live
    $ddl$, _dimensions);
    execute format($ddl$
        create index past_graph on memdb.vectors using hnsw ((embedding::halfvec(%s)) halfvec_ip_ops)
        with (m = 16, ef_construction = 64) where place = 'graph' and not is_live
    $ddl$, _dimensions);
exception when lock_not_available or deadlock_detected or object_in_use then
    return;
end
$$;
