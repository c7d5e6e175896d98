create or replace function memdb._hash(content text) returns uuid
language sql stable as $$
    select encode(substr(sha256(convert_to(content, 'UTF8')), 1, 16), 'hex')::uuid
$$;
