-- A change of model fills memdb.next_vectors, a twin of memdb.vectors with indexes of its own that no search reads.
-- Then the twin takes the table's place, which is as quick for a large store as for a small one.
create or replace function memdb._is_reembedding() returns boolean
language sql stable as $$
    select to_regclass('memdb.next_vectors') is not null
$$;

-- Starts a change of model, or takes it up again. Returns false if the store has that model already.
create or replace function memdb._begin_reembedding(embedder text, dimensions integer) returns boolean
language plpgsql set search_path from current as $$
begin
    perform memdb._check_text('the embedder''s name', embedder, 1024, required => true);
    if dimensions not between 1 and 4000 then
        raise exception '% has % dimensions, and must have 1 to 4000', embedder, dimensions
            using errcode = 'MD005', hint = 'Choose another model, or have this one shorten its vectors.';
    elsif memdb._is_distributed() then
        raise exception 'a store that is distributed over Citus cannot change its model in place'
            using errcode = 'MD010', hint = 'Export each scope, and import it into a new store with the new model.';
    end if;
    perform memdb._begin_reembed_step();

    if memdb._is_reembedding() then
        perform memdb._check_next_embedder(embedder, dimensions);
    elsif exists (select from memdb.embedder e where (e.name, e.dimensions) = (embedder, _begin_reembedding.dimensions)) then
        return false;
    else
        insert into memdb.next_embedder (name, dimensions) values (embedder, dimensions);
        perform memdb._create_next_vectors();
    end if;
    return true;
end
$$;

create or replace function memdb._check_next_embedder(name text, dimensions integer) returns void
language plpgsql stable as $$
declare
    _next record;
begin
    select * into _next from memdb.next_embedder;
    if not found then
        raise exception 'the change of model to % has been cancelled or finished by someone else', name
            using errcode = 'MD006', hint = '`memdb doctor` shows the store''s model.';
    elsif (_next.name, _next.dimensions) <> (name, dimensions) then
        raise exception 'the store is changing its model to % (% dimensions), not to % (% dimensions)',
            _next.name, _next.dimensions, name, dimensions
            using errcode = 'MD006', hint = 'Finish that change first, or give it up with `memdb reembed --cancel`.';
    end if;
end
$$;

-- All is copied from the catalogue, so that the table and the rule for places are each defined once.
create or replace function memdb._create_next_vectors() returns void
language plpgsql as $$
declare
    _statement text;
begin
    create table memdb.next_vectors (
        like memdb.vectors including all excluding indexes,
        constraint next_vectors_pkey primary key (card_id, scope)
    );
    for _statement in
        select regexp_replace(pg_get_indexdef(i.indexrelid), '(\w+) ON memdb\.vectors', 'next_\1 ON memdb.next_vectors')
        from pg_index i join pg_class c on c.oid = i.indexrelid
        where i.indrelid = 'memdb.vectors'::regclass and not i.indisprimary and c.relname !~ '^(live|past)_graph'
        union all
        select format('grant %s on memdb.next_vectors to %s', a.privilege_type,
                      coalesce(nullif(a.grantee, 0)::regrole::text, 'public'))
        from pg_class c, aclexplode(c.relacl) a
        where c.oid = 'memdb.vectors'::regclass
        union all
        select regexp_replace(replace(pg_get_functiondef('memdb._place'::regproc), 'memdb.vectors', 'memdb.next_vectors'),
                              '\m_place\M', '_next_place', 'g')
    loop
        execute _statement;
    end loop;
end
$$;

-- Gives the twin the kind of graphs that the store has, or is due. As a rule it is still empty, and they grow with it:
-- a bulk build at the end would be quicker, but would hold up writers, and start over after a kill.
create or replace function memdb._mirror_hnsw(embedder text, dimensions integer) returns void
language plpgsql set search_path from current as $$
declare
    _quantize boolean;
begin
    perform memdb._begin_reembed_step();
    perform memdb._check_next_embedder(embedder, dimensions);
    _quantize := coalesce(
        memdb._is_quantized('live_graph'), (select false from memdb.locks l where memdb._scope_is_large(l.scope) limit 1));
    if _quantize is not null and _quantize is distinct from memdb._is_quantized('next_live_graph') then
        drop index if exists memdb.next_live_graph, memdb.next_past_graph;
        perform memdb._create_hnsw('memdb.next_vectors', 'next', dimensions, _quantize);
    end if;
end
$$;
