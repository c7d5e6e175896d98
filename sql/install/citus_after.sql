-- Fits freshly applied functions to a distributed store.
do $$
declare
    _function record;
    _first text;
    _call text;
begin
    if not memdb._is_distributed() then
        return;
    end if;
    create schema if not exists memdb_worker;

    for _function in
        select p.oid, p.proname as name, p.proretset as returns_set, p.proargnames[:p.pronargs] as arguments,
               p.proargnames[p.pronargs + 1:] as results,
               'vector[]'::regtype = any (p.proargtypes) as takes_vectors,
               case p.provolatile when 'v' then 'write' else 'read' end as level,
               p.pronargs > 0 and p.proargnames[1] = 'scope' and p.proconfig is not null
                   and p.proname not in ('_clock', '_is_erasing', '_permits') as is_entry_point
        from pg_proc p join pg_language l on l.oid = p.prolang
        where p.pronamespace = 'memdb'::regnamespace and p.prorettype <> 'trigger'::regtype
          and (l.lanname = 'plpgsql' or p.proretset and p.provolatile <> 'i')
    loop
        -- Citus needs the scope's value to plan a join, and sends times as text. A SET clause also stops inlining.
        execute format(
            'alter function %s set plan_cache_mode = auto set datestyle = iso set citus.allow_nested_distributed_execution = on',
            _function.oid::regprocedure);
        continue when _function.is_entry_point is not true;

        -- The work moves to a twin that runs on the scope's worker, and the entry point only calls it. Called directly,
        -- a distributed function stays on the coordinator if the query has a WHERE, and a null scope crashes Citus 14.
        -- Citus cannot pass on a parameter whose type is an extension's. So vectors go as text, and the body casts each.
        execute replace(replace(replace(pg_get_functiondef(_function.oid), 'FUNCTION memdb.', 'FUNCTION memdb_worker.'),
            'embeddings vector[]', 'embeddings text[]'), 'NULL::vector[]', 'NULL');
        perform create_distributed_function(
            format('memdb_worker.%I', _function.name)::regproc::oid::regprocedure, '$1',
            colocate_with => 'memdb.events', force_delegation => true);

        _call := format('memdb_worker.%I(%s) result', _function.name, array_to_string(case when _function.takes_vectors
            then array_replace(_function.arguments, 'embeddings', '_as_text') else _function.arguments end, ', '));
        _first := format('memdb._before_delegating(scope, %L)', _function.level)
            || case _function.name when '_client_restore' then ', memdb._adopt_for_all_workers(lines, embedder)' else '' end;
        execute replace(
            pg_get_functiondef(_function.oid), (select prosrc from pg_proc where oid = _function.oid),
            format('declare _row record; %s begin perform %s; %s; end',
                case when _function.takes_vectors then '_as_text text[] := embeddings;' end, _first, case
                when _function.returns_set then format('return query select * from %s', _call)
                when _function.results = '{}' then format('select * into _row from %s; return _row.result', _call)
                else format('select * into _row from %s; %s', _call, (
                    select string_agg(format('%1$I := _row.%1$I', result), '; ') from unnest(_function.results) result
                ))
            end));
    end loop;
    revoke execute on all functions in schema memdb_worker from public;
end
$$;
