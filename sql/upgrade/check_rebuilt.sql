-- Refuses to read a scope's texts and postings while some are still as an earlier revision made them.
create or replace function memdb._check_rebuilt(scope text) returns void
language plpgsql stable as $$
begin
    if exists (select from memdb.rebuilds r where r.scope = _check_rebuilt.scope) then
        raise exception 'scope % cannot be searched until its text index has been rebuilt after the upgrade', quote_literal(scope)
            using errcode = 'MD010', hint = 'Unless it is running, run `memdb migrate`, or call memdb.rebuild() until it returns null.';
    end if;
    -- A snapshot from before the upgrade sees the old postings, and no scope to rebuild. It also sees the table's old file.
    if not exists (
        select from pg_catalog.pg_class c
        where c.oid = 'memdb.rebuilds'::regclass and c.relfilenode = pg_catalog.pg_relation_filenode(c.oid)
    ) then
        raise exception 'memdb was upgraded after this transaction began'
            using errcode = 'serialization_failure', hint = 'Run the transaction again.';
    end if;
end
$$;
