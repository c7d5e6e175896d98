create or replace function memdb.grant_access(role text, scope text, level text default 'read') returns void
language plpgsql set search_path from current as $$
declare
    _role constant regrole := memdb._checked_grantee(role, scope, coalesce(level, 'read'));
    _schema name;
begin
    if memdb._is_distributed() then
        raise exception 'a distributed store cannot tell roles apart'
            using errcode = 'MD010', hint = 'Its workers see only the owner. Keep tenants apart in the application.';
    end if;
    -- A function planted there could be chosen in place of an extension's, and would run as the owner.
    select s into _schema from unnest(current_schemas(false)) s
    where s !~ '^pg_' and has_schema_privilege(_role, s, 'create') and not pg_has_role(_role, current_user, 'usage');
    if found then
        raise exception 'role % may create objects in schema %, on which memdb relies', _role, _schema
            using errcode = 'MD010', hint = format('Run: REVOKE CREATE ON SCHEMA %I FROM PUBLIC, %s;', _schema, _role);
    end if;
    insert into memdb.grants values (_role, scope, coalesce(level, 'read'))
    on conflict on constraint one_level_each do update set level = excluded.level;
    perform memdb._share_with(_role);
end
$$;

comment on function memdb.grant_access is
    'Sets a role''s access to a scope or, if that is null, to all: read, write (and read) or erase (and both).';

create or replace function memdb.revoke_access(role text, scope text, level text default 'read') returns void
language plpgsql set search_path from current as $$
declare
    _role constant regrole := memdb._checked_grantee(role, scope, coalesce(level, 'read'));
    _rank constant integer := memdb._access_rank(coalesce(level, 'read'));
begin
    if scope is not null and exists (
        select from memdb.grants g where g.role = _role and g.scope is null and memdb._access_rank(g.level) >= _rank
    ) then
        raise exception 'role % has that access to all scopes, so it cannot lose it to one', _role
            using errcode = 'MD001', hint = 'Revoke it with a null scope, and grant the scopes that it should keep.';
    end if;
    delete from memdb.grants g where g.role = _role and (revoke_access.scope is null or g.scope = revoke_access.scope) and _rank = 1;
    update memdb.grants g set level = case _rank when 2 then 'read' else 'write' end
    where g.role = _role and (revoke_access.scope is null or g.scope = revoke_access.scope) and memdb._access_rank(g.level) >= _rank;
    perform memdb._share_with(_role);
end
$$;

comment on function memdb.revoke_access is
    'Takes a level of access, and those above it, from a role: to a scope or, if that is null, to every one.';

create or replace function memdb._checked_grantee(role text, scope text, level text) returns regrole
language plpgsql as $$
declare
    _role constant regrole := (select r.oid from pg_roles r where r.rolname = role::name and r.rolname::text = role);
begin
    -- Only the owner gets past this, and one at a time, since two changes of a privilege do not wait for each other.
    lock memdb.grants in share row exclusive mode;
    perform case when scope is not null then memdb._check_scope(scope) end;
    if _role is null then
        raise exception 'there is no role %', quote_nullable(role) using errcode = 'MD002', hint = 'Create it first.';
    elsif memdb._access_rank(level) is null then
        raise exception 'level is %', quote_literal(level) using errcode = 'MD001', hint = 'Choose read, write or erase.';
    end if;
    return _role;
end
$$;
