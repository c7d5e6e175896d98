-- Entry points run as the owner, so that search keeps its indexes, which row security would cost it.
-- Each first calls _authorize: a read through memdb._clock, a write through memdb._lock.

-- The role behind the call, which a definer function hides from current_user.
create or replace function memdb._caller() returns name
language sql stable as $$
    select coalesce(nullif(current_setting('role'), 'none')::name, session_user)
$$;

-- Each level includes those before it.
create or replace function memdb._access_rank(level text) returns integer
language sql immutable as $$
    select array_position('{read,write,erase}'::text[], level)
$$;

-- Whether the caller has a level of access to a scope or, given none, to all.
create or replace function memdb._permits(scope text, level text) returns boolean
language plpgsql stable security definer set search_path from current as $$
begin
    return pg_has_role(memdb._caller(), current_user, 'usage') or exists (
        select from memdb.grants g
        where (g.scope = _permits.scope or g.scope is null) and memdb._access_rank(g.level) >= memdb._access_rank(_permits.level)
          and pg_has_role(memdb._caller(), g.role, 'usage')
    );
end
$$;

-- The refusal is the same whether or not the scope exists.
create or replace function memdb._authorize(scope text, level text) returns void
language plpgsql stable as $$
begin
    perform memdb._check_scope(scope);
    -- The owner is asked about first, since that takes no statement.
    if pg_has_role(memdb._caller(), current_user, 'usage') then
        return;
    elsif not memdb._permits(scope, level) then
        raise exception 'role % has no % access to scope %', quote_ident(memdb._caller()), level, quote_literal(scope)
            using errcode = 'MD011', hint = 'The owner of the schema can give it with memdb.grant_access.';
    end if;
end
$$;

-- The scopes granted one by one, for row security to look up once a statement.
create or replace function memdb._granted_scopes() returns setof text
language plpgsql stable security definer set search_path from current as $$
begin
    return query
    select g.scope collate "default" from memdb.grants g
    where g.scope is not null and pg_has_role(memdb._caller(), g.role, 'usage');
end
$$;

-- For what only the owner can do. VACUUM, for one, would skip another role's tables with a mere warning.
create or replace function memdb._require_owner(action text) returns void
language plpgsql stable as $$
declare
    _owner constant name := (select pg_get_userbyid(c.relowner) from pg_class c where c.oid = 'memdb.events'::regclass);
begin
    if not pg_has_role(_owner, 'usage') then
        raise exception 'role % may not %', current_user, action
            using errcode = 'MD011', hint = format('Connect as %s, who owns it.', _owner);
    end if;
end
$$;
