create or replace function memdb._authorize(scope text, level text) returns void
language plpgsql stable as $$
begin
    perform memdb._check_scope(scope);
end
$$;
