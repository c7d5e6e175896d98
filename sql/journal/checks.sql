-- Checks of arguments, shared by reads and writes. Each lets null pass unless it says otherwise.

create or replace function memdb._check_text(name text, content text, longest integer, required boolean default false)
returns void
language plpgsql immutable as $$
begin
    if content = '' or (required and content is null) then
        raise exception '% is %', name, case when content is null then 'null' else 'empty' end
            using errcode = 'MD001', hint = 'Pass some text.';
    elsif length(content) > longest then
        perform memdb._check_count(name, length(content), longest, 'characters');
    end if;
end
$$;

create or replace function memdb._check_scope(scope text) returns void
language sql immutable as $$
    select memdb._check_text('scope', scope, 256, required => true)
$$;

create or replace function memdb._check_key(key text) returns void
language sql immutable as $$
    select memdb._check_text('key', key, 1024, required => true)
$$;

-- The years that every driver can represent.
create or replace function memdb._check_time(name text, moment timestamptz) returns void
language plpgsql stable as $$
begin
    if moment < '0001-01-01 00:00Z' or moment >= '10000-01-01 00:00Z' then
        raise exception '% is out of range: %', name, moment
            using errcode = 'MD001', hint = 'Use a time in the years 1 to 9999.';
    end if;
end
$$;

create or replace function memdb._check_count(name text, count bigint, most integer, unit text default 'items')
returns void
language plpgsql immutable as $$
begin
    if count > most then
        raise exception '% has % %, and the limit is %', name, count, unit, most
            using errcode = 'MD001', hint = 'Shorten it, or split it up.';
    end if;
end
$$;

create or replace function memdb._check_ids(name text, ids bigint[], most integer) returns void
language plpgsql immutable as $$
begin
    if array_ndims(ids) is distinct from 1 then
        raise exception '% is empty, or nested', name using errcode = 'MD001', hint = 'Pass a flat array of ids of cards.';
    end if;
    perform memdb._check_count(name, cardinality(ids), most);
end
$$;
