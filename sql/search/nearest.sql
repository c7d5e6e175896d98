-- The visible cards nearest to a unit vector. There are always as many as asked for, if so many have vectors.
create or replace function memdb._nearest(lens memdb._lens, unit halfvec, depth integer, exact_scan boolean)
returns memdb._candidate[]
language plpgsql stable as $$
declare
    _found memdb._candidate[];
begin
    if lens.is_latest and memdb._is_large(lens.facts) and not exact_scan then
        _found := memdb._nearest_in_graph(lens, unit, depth);
    end if;

    if cardinality(_found) = depth then
        return array(
            select row(channel, card_id, score)::memdb._candidate from (
                select * from unnest(_found)
                union all
                select 'vector', x.card_id, -(x.embedding <#> unit)
                from memdb.vectors x,
                lateral (select from memdb._visible(lens) v where v.card_id = x.card_id limit 1) v
                where x.scope = lens.scope and x.tier = 'flat'
            ) both_tiers
            order by score desc, card_id desc limit depth
        );
    end if;

    return array(
        select row('vector', card_id, similarity)::memdb._candidate
        from (
            select x.card_id, -(x.embedding <#> unit) as similarity
            from memdb.vectors x
            where x.scope = lens.scope and x.known_from <= lens.max_event_id
            order by similarity desc, x.card_id desc
        ) x,
        lateral (select from memdb._visible(lens) v where v.card_id = x.card_id limit 1) v
        order by similarity desc, card_id desc limit depth
    );
end
$$;

-- The statement is built here because the index is on a cast that names the dimensions. The settings are put back
-- by hand because a SET clause for them would keep an ordinary role from restoring a dump.
create or replace function memdb._nearest_in_graph(lens memdb._lens, unit halfvec, depth integer)
returns memdb._candidate[]
language plpgsql stable set enable_sort = off as $$
declare
    _callers_breadth constant text := current_setting('hnsw.ef_search');
    _callers_scan constant text := current_setting('hnsw.iterative_scan');
    _found memdb._candidate[];
begin
    perform set_config('hnsw.ef_search', least(greatest(depth, _callers_breadth::integer, 100), 1000)::text, true),
            set_config('hnsw.iterative_scan', 'relaxed_order', true);
    execute format($query$
        select array(
            select row('vector', x.card_id, -(x.embedding::halfvec(%1$s) <#> $2))::memdb._candidate
            from memdb.vectors x,
            lateral (select from memdb._visible($1) v where v.card_id = x.card_id limit 1) v
            where x.tier = 'graph' and x.scope = ($1).scope
            order by x.embedding::halfvec(%1$s) <#> $2 limit $3
        )
    $query$, vector_dims(unit)) into _found using lens, unit, depth;
    perform set_config('hnsw.ef_search', _callers_breadth, true), set_config('hnsw.iterative_scan', _callers_scan, true);
    return _found;
end
$$;
