create or replace function memdb._has_hnsw() returns boolean
language sql stable as $$
    select to_regclass('memdb.live_graph') is not null
$$;

-- The graphs are made when the first scope grows large, so a first import gets a bulk build, which is far quicker.
-- If another writer is in the way, it returns false: a later write tries again, and searches scan till then.
create or replace function memdb._ensure_hnsw(patient boolean) returns boolean
language plpgsql set search_path from current set lock_timeout = '5s' as $$
begin
    if memdb._has_hnsw() or not exists (select from memdb.embedder) then
        return true;
    end if;
    execute 'lock memdb.vectors in share mode' || case when patient then '' else ' nowait' end;
    if not memdb._has_hnsw() then  -- Another writer may have got there first.
        perform memdb._build_hnsw(quantize => false);
    end if;
    return true;
exception when lock_not_available or deadlock_detected or object_in_use then
    return false;
end
$$;

-- Builds both graphs anew: of the vectors or, quantized, of their signs alone. Writers wait meanwhile.
create or replace function memdb._build_hnsw(quantize boolean) returns void
language plpgsql set search_path from current as $$
declare
    _dimensions constant integer := (select e.dimensions from memdb.embedder e);
begin
    if _dimensions is null then
        raise exception 'the store has no vectors to index' using errcode = 'MD001', hint = 'Load the cards first.';
    end if;

    perform memdb._create_hnsw('memdb.vectors', 'draft', _dimensions, quantize);
    if memdb._has_hnsw() then
        perform memdb._lock_vectors_when_idle();
        execute 'drop index memdb.live_graph';
        execute 'drop index memdb.past_graph';
    end if;
    execute 'alter index memdb.draft_live_graph rename to live_graph';
    execute 'alter index memdb.draft_past_graph rename to past_graph';
    perform memdb._order_as_hnsw(_dimensions, quantize);
end
$$;

-- Creates <prefix>_live_graph and <prefix>_past_graph on a table of vectors.
-- It is serial: a parallel build needs as much shared memory, and before pgvector 0.8.2 can overflow a buffer.
create or replace function memdb._create_hnsw(target text, prefix text, dimensions integer, quantize boolean)
returns void
language plpgsql set maintenance_work_mem = '64MB' set max_parallel_maintenance_workers = 0 as $$
declare
    _nodes bigint;
    _graph record;
begin
    -- A build that outgrows its memory slows to a crawl. It may have a quarter of what the server says it caches.
    execute format('select count(*) from %s where place = ''graph''', target::regclass) into _nodes;
    perform set_config('maintenance_work_mem', ceil(64 + least(
        _nodes * (2 * dimensions + 800), pg_size_bytes(current_setting('effective_cache_size')) / 4) / 2^20) || 'MB', true);

    -- The past graph only has to lead to the right facts, so it can be rougher.
    for _graph in select * from (values ('live', 'is_live', 128), ('past', 'not is_live', 64)) g (name, holds, effort) loop
        execute format(
            'create index %I on %s using hnsw ((%s) %s) with (m = 16, ef_construction = %s) where place = ''graph'' and %s',
            format('%s_%s_graph', prefix, _graph.name), target::regclass, memdb._hnsw_expression(dimensions, quantize),
            case when quantize then 'bit_hamming_ops' else 'halfvec_ip_ops' end, _graph.effort, _graph.holds);
    end loop;
end
$$;

-- The expression that a graph indexes.
create or replace function memdb._hnsw_expression(dimensions integer, quantize boolean) returns text
language sql stable as $$
    select format(case when quantize then 'binary_quantize(embedding)::bit(%s)' else 'embedding::halfvec(%s)' end, dimensions)
$$;

-- Null if there is no such graph.
create or replace function memdb._is_quantized(graph text) returns boolean
language sql stable as $$
    select strpos(pg_get_indexdef(to_regclass(format('memdb.%I', graph))), 'bit_hamming_ops') > 0
$$;

-- Has searches ask for the order that the graphs give.
create or replace function memdb._order_as_hnsw(dimensions integer, quantize boolean) returns void
language plpgsql as $$
begin
    execute format(
        'create or replace function memdb._distance(embedding halfvec, unit halfvec) returns double precision '
        'language sql immutable as %L',
        'select ' || memdb._hnsw_expression(dimensions, quantize)
            || case when quantize then ' <~> binary_quantize(unit)' else ' <#> unit' end);
    execute format(
        'create or replace function memdb._oversampling() returns integer language sql immutable as %L',
        'select ' || case when quantize then 2 else 1 end);
end
$$;

-- Takes the vectors for itself at a moment when no one is using them. Waiting in line would hold up every reader behind.
create or replace function memdb._lock_vectors_when_idle() returns void
language plpgsql as $$
declare
    _timeout constant text := coalesce(nullif(current_setting('lock_timeout'), '0'), '30s');
    _deadline constant timestamptz := clock_timestamp() + _timeout::interval;
begin
    while clock_timestamp() < _deadline loop
        begin
            lock memdb.vectors in access exclusive mode nowait;
            return;
        exception when lock_not_available then
            perform pg_sleep(0.005);
        end;
    end loop;
    raise exception 'other transactions have been using the vectors without a pause for %', _timeout
        using errcode = 'MD008', hint = 'End any transaction that was left open, or try at a quieter time.';
end
$$;
