-- The HTTP server's tokens. Only their hashes ever reach the database.

create or replace function memdb._create_token(hash text, scopes text[], level text, name text) returns memdb.tokens
language plpgsql as $$
declare
    _token memdb.tokens;
begin
    perform memdb._require_owner('make a token'), memdb._check_text('name', name, 256);
    perform memdb._check_labels('scopes', scopes);
    perform memdb._check_scope(scope) from unnest(scopes) scope;
    if memdb._access_rank(level) is null then
        raise exception 'level is %', quote_nullable(level) using errcode = 'MD001', hint = 'Choose read, write or erase.';
    end if;
    insert into memdb.tokens (hash, name, scopes, level) values (hash, name, scopes, level) returning * into _token;
    return _token;
end
$$;

create or replace function memdb._revoke_token(id bigint) returns memdb.tokens
language plpgsql as $$
declare
    _token memdb.tokens;
begin
    perform memdb._require_owner('revoke a token');
    update memdb.tokens t set revoked_at = coalesce(t.revoked_at, now()) where t.id = _revoke_token.id returning * into _token;
    if not found then
        raise exception 'there is no token %', id using errcode = 'MD002', hint = 'Take its id from `memdb token list`.';
    end if;
    return _token;
end
$$;
