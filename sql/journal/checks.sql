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

-- The most characters that a text may have. A client asks before it spends a model's time on a long one.
create or replace function memdb._longest(name text) returns integer
language sql immutable as $$
    select case name
        when 'text' then 100000 when 'query' then 10000 when 'key' then 1024 when 'idempotency_key' then 1024
        when 'kind' then 256 when 'thread' then 256
    end
$$;

create or replace function memdb._check_scope(scope text) returns void
language sql immutable as $$
    select memdb._check_text('scope', scope, 256, required => true)
$$;

create or replace function memdb._check_key(key text) returns void
language sql immutable as $$
    select memdb._check_text('key', key, memdb._longest('key'), required => true)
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

create or replace function memdb._check_labels(name text, labels text[]) returns void
language plpgsql immutable as $$
begin
    perform memdb._check_count(name, cardinality(labels), 1000);
    if array_ndims(labels) > 1 then
        raise exception '% is a nested array', name using errcode = 'MD001', hint = 'Pass a flat one.';
    elsif array_position(labels, null) is not null then
        raise exception '% holds a null', name using errcode = 'MD001', hint = 'Leave it out.';
    end if;
    perform memdb._check_count('one of ' || name, max(length(label)), 256, 'characters') from unnest(labels) label;
end
$$;

-- Deeper JSON than this would overflow the stack of some client that reads it.
create or replace function memdb._check_json(name text, content jsonb, longest integer) returns void
language plpgsql immutable as $$
begin
    if content @? 'strict $.**{101}' then
        raise exception '% is nested too deeply, and the limit is 100 levels', name
            using errcode = 'MD001', hint = 'Flatten it, or store it as text.';
    end if;
    perform memdb._check_count(name, length(content::text), longest, 'characters of JSON');
end
$$;

create or replace function memdb._checked_options(options jsonb) returns jsonb
language plpgsql immutable as $$
begin
    if jsonb_typeof(options) not in ('object', 'null') then
        raise exception 'options must be a JSON object, not a JSON %', jsonb_typeof(options)
            using errcode = 'MD001', hint = 'Pass names and values, as in {"k": 5}.';
    end if;
    return coalesce(nullif(options, 'null'), '{}');
end
$$;

create or replace function memdb._check_statement(text text) returns void
language sql immutable as $$
    select memdb._check_text('text', case when text !~ '\S' then '' else text end, memdb._longest('text'), required => true)
$$;

create or replace function memdb._check_query(query text) returns void
language sql immutable as $$
    select memdb._check_text('query', nullif(query, ''), memdb._longest('query'))
$$;
