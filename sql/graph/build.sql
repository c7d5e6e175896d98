create or replace function memdb._has_graphs() returns boolean
language sql stable as $$
    select to_regclass('memdb.live_graph') is not null
$$;

-- The graphs are made when the first scope grows large, so a first import gets a bulk build, which is far quicker.
-- If another writer is in the way, it returns false: a later write tries again, and searches scan till then.
create or replace function memdb._ensure_graphs(patient boolean) returns boolean
language plpgsql set search_path from current set lock_timeout = '5s' as $$
begin
    if memdb._has_graphs() or not exists (select from memdb.embedder) then
        return true;
    end if;
    execute 'lock memdb.vectors in share mode' || case when patient then '' else ' nowait' end;
    if not memdb._has_graphs() then  -- Another writer may have got there first.
        perform memdb._build_graphs(quantize => false);
    end if;
    return true;
exception when lock_not_available or deadlock_detected or object_in_use then
    return false;
end
$$;

-- Builds both graphs anew: of the vectors or, quantized, of their signs alone. Writers wait meanwhile.
-- It is serial: a parallel build needs as much shared memory, and before pgvector 0.8.2 can overflow a buffer.
create or replace function memdb._build_graphs(quantize boolean) returns void
language plpgsql set search_path from current set maintenance_work_mem = '64MB' set max_parallel_maintenance_workers = 0 as $$
declare
    _dimensions constant integer := (select e.dimensions from memdb.embedder e);
    _point constant text := format(
        case when quantize then 'binary_quantize(embedding)::bit(%s)' else 'embedding::halfvec(%s)' end, _dimensions);
    _nodes bigint;
    _graph record;
begin
    if _dimensions is null then
        raise exception 'the store has no vectors to index' using errcode = 'MD001', hint = 'Load the cards first.';
    elsif memdb._is_distributed() then
        perform set_config('citus.multi_shard_modify_mode', 'sequential', true);
    end if;

    -- A build that outgrows its memory slows to a crawl. It may have a quarter of what the server says it caches.
    _nodes := (select count(*) from memdb.vectors v where v.place = 'graph');
    perform set_config('maintenance_work_mem', ceil(64 + least(
        _nodes * (2 * _dimensions + 800), pg_size_bytes(current_setting('effective_cache_size')) / 4) / 2^20) || 'MB', true);

    -- The past graph only has to lead to the right facts, so it can be rougher.
    for _graph in select * from (values ('live', 'is_live', 128), ('past', 'not is_live', 64)) g (name, holds, effort) loop
        execute format(
            'create index %s_draft on memdb.vectors using hnsw ((%s) %s) with (m = 16, ef_construction = %s) '
            'where place = ''graph'' and %s',
            _graph.name, _point, case when quantize then 'bit_hamming_ops' else 'halfvec_ip_ops' end,
            _graph.effort, _graph.holds);
    end loop;
    if memdb._has_graphs() then
        perform memdb._await_lull();
        execute 'drop index memdb.live_graph';
        execute 'drop index memdb.past_graph';
    end if;
    execute 'alter index memdb.live_draft rename to live_graph';
    execute 'alter index memdb.past_draft rename to past_graph';

    execute format(
        'create or replace function memdb._distance(embedding halfvec, unit halfvec) returns double precision '
        'language sql immutable as %L',
        'select ' || _point || case when quantize then ' <~> binary_quantize(unit)' else ' <#> unit' end);
    execute format(
        'create or replace function memdb._oversampling() returns integer language sql immutable as %L',
        'select ' || case when quantize then 2 else 1 end);
end
$$;

-- Takes the vectors for itself at a moment when no one is using them. Waiting in line would hold up every reader behind.
create or replace function memdb._await_lull() returns void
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
