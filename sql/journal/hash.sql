create or replace function memdb._hash(content text) returns uuid
language sql stable as $$
    select encode(substr(sha256(convert_to(content, 'UTF8')), 1, 16), 'hex')::uuid
$$;

-- To read a whole scope by an index on (scope, fact) where fact is not null, compare with this.
-- From PostgreSQL 17 on, "is not null" is dropped for a column that cannot be null, and then implies nothing.
create or replace function memdb._least_fact() returns uuid
language sql immutable as $$
    select uuid '00000000-0000-0000-0000-000000000000'
$$;
