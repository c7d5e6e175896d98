create or replace function memdb._large_scopes() returns setof text
language plpgsql stable as $$
begin
    return query select s.scope from memdb.scopes() s, memdb._clock(s.scope, null, null) c where memdb._is_large(c.facts);
end
$$;

-- Builds the HNSW indexes if they are due, and returns the commands that have to run outside a transaction.
create or replace function memdb._finish_maintenance(quantize boolean) returns setof text
language plpgsql as $$
begin
    if memdb._is_distributed() then  -- before any query, or Citus refuses a change of schema after it
        perform set_config('citus.multi_shard_modify_mode', 'sequential', true);
    end if;
    if quantize is not null then
        perform memdb._build_hnsw(quantize);
    elsif exists (select from memdb._large_scopes()) then
        -- Vacuum mends HNSW node by node. Once a fifth of the rows are dead, building it anew is quicker.
        return query
        select format('reindex index concurrently %s', i.indexrelid::regclass)
        from pg_stat_all_tables t join pg_stat_all_indexes i using (relid)
        where t.relid = to_regclass('memdb.vectors') and i.indexrelname in ('live_graph', 'past_graph')
          and t.n_dead_tup > t.n_live_tup / 4;
        if not memdb._ensure_hnsw(patient => true) then
            raise exception 'a writer is in the way of building the vector indexes'
                using errcode = 'MD008', hint = 'Try again once it commits.';
        end if;
    end if;
    return next 'vacuum (analyze) memdb.spans, memdb.postings, memdb.texts, memdb.vectors';
end
$$;
