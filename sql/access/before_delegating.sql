-- On Citus, what an entry point checks before it hands the call to a worker, which knows neither who called
-- nor that their transaction is read-only.
create or replace function memdb._before_delegating(scope text, level text) returns void
language plpgsql stable as $$
begin
    perform memdb._authorize(scope, level);
    if level = 'write' and current_setting('transaction_read_only')::boolean then
        raise exception 'cannot write to scope % in a read-only transaction', quote_literal(scope)
            using errcode = 'read_only_sql_transaction';
    end if;
end
$$;
