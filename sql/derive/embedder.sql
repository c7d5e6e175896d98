-- Refuses vectors of another size, or from another model, than those in the store.
create or replace function memdb._check_embedder(name text, dimensions integer) returns void
language plpgsql stable as $$
declare
    _store memdb.embedder;
begin
    select * into _store from memdb.embedder;
    -- A change of model replaces the row and the table of vectors. An older snapshot sees no row, and only part of the table.
    if not found then
        if not exists (select from pg_class c where c.oid = to_regclass('memdb.vectors') and c.relname = 'vectors') then
            raise exception 'the store''s model has changed since this transaction began'
                using errcode = 'serialization_failure', hint = 'Run the transaction again, with the new model.';
        end if;
    elsif name <> _store.name or (name is not null and dimensions <> _store.dimensions) then
        raise exception 'the store was filled by % (% dimensions), not by % (% dimensions)',
            coalesce(_store.name, 'an unnamed model'), _store.dimensions, name, dimensions
            using errcode = 'MD006', hint = 'Use the store''s model (MEMDB_EMBEDDER) or none, or change it with `memdb reembed`.';
    elsif dimensions <> _store.dimensions then
        raise exception 'the embedding has % dimensions, but the store holds vectors of %', dimensions, _store.dimensions
            using errcode = 'MD005', hint = format('Embed with %s.', coalesce(_store.name, 'the model that filled it'));
    end if;
end
$$;

-- The first vector fixes the store's dimensions, and the first named model its name.
create or replace function memdb._adopt_embedder(name text, dimensions integer) returns void
language plpgsql as $$
begin
    if not exists (select from memdb.embedder e where e.name is not null or _adopt_embedder.name is null) then
        perform memdb._check_text('embedder', name, 1024);
        insert into memdb.embedder (name, dimensions) values (name, dimensions) on conflict do nothing;
        update memdb.embedder e set name = _adopt_embedder.name where e.name is null and _adopt_embedder.name is not null;
    end if;
    perform memdb._check_embedder(name, dimensions);
end
$$;
