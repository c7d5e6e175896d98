-- Makes the next model the store's. Returns false, with nothing changed, if the twin has catching up to do.
create or replace function memdb._switch_embedder(embedder text, dimensions integer) returns boolean
language plpgsql set search_path from current as $$
declare
    _old text;
    _quantized boolean;
begin
    perform memdb._hold_writers();
    perform memdb._check_next_embedder(embedder, dimensions);
    _quantized := memdb._is_quantized('next_live_graph');
    if exists (select from memdb._unstaged(most => 1))
        or memdb._has_hnsw() and memdb._is_quantized('live_graph') is distinct from _quantized
    then
        return false;
    end if;

    -- The next model may have the old one's name, and callers who gave none may go on giving none.
    select e.name into _old from memdb.embedder e;
    if found then
        perform memdb.set_threshold(newest.scope collate "default", null, _old)
        from (
            select distinct on (c.scope) c.scope, c.threshold from memdb.calibrations c
            where c.embedder is not distinct from _old order by c.scope, c.id desc
        ) newest
        where newest.threshold is not null;
    end if;

    -- A search that has checked its model holds memdb.embedder, so it ends on the old vectors.
    perform memdb._lock_briefly('memdb.embedder, memdb.vectors, memdb.next_vectors', 'access exclusive', '100ms',
                         'a transaction that reads');
    -- Not an update: an older snapshot would go on seeing the old model beside the new table. See memdb._check_embedder.
    truncate memdb.embedder;
    insert into memdb.embedder (name, dimensions) values (embedder, dimensions);
    delete from memdb.next_embedder;
    perform memdb._replace_vectors();
    if _quantized is not null then
        perform memdb._order_as_hnsw(dimensions, _quantized);
    end if;
    return true;
end
$$;

create or replace function memdb._replace_vectors() returns void
language plpgsql set check_function_bodies = off as $$
declare
    _function record;
    _definitions text[] := '{}';
    _statement text;
begin
    -- A function that takes the table's row would keep it from being dropped.
    for _function in
        select p.oid::regprocedure::text as signature, pg_get_functiondef(p.oid) as definition
        from pg_proc p join pg_type t on t.oid = to_regtype('memdb.vectors')
        where p.pronamespace = 'memdb'::regnamespace
          and array[t.oid, t.typarray] && (coalesce(p.proallargtypes, p.proargtypes::oid[]) || p.prorettype)
    loop
        _definitions := _definitions || _function.definition;
        execute format('drop function %s', _function.signature);
    end loop;

    drop function memdb._next_place;
    drop table memdb.vectors;
    alter table memdb.next_vectors rename to vectors;
    foreach _statement in array _definitions || array(
        select format('alter index memdb.%I rename to %I', c.relname, substr(c.relname, length('next_') + 1))
        from pg_index i join pg_class c on c.oid = i.indexrelid
        where i.indrelid = to_regclass('memdb.vectors') and starts_with(c.relname, 'next_')
    ) loop
        execute _statement;
    end loop;
end
$$;
