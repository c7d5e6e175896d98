do $$
declare
    _pgvector text := (select extversion from pg_catalog.pg_extension where extname = 'vector');
begin
    if current_setting('server_version_num')::integer < 150000 then
        raise exception 'PostgreSQL % is too old', current_setting('server_version')
            using errcode = 'MD010', hint = 'Use PostgreSQL 15 or later.';
    elsif regexp_match(_pgvector, '^(\d+)\.(\d+)')::integer[] < '{0,8}' then
        raise exception 'pgvector % is too old', _pgvector
            using errcode = 'MD010', hint = 'Install 0.8 or later, and run: ALTER EXTENSION vector UPDATE;';
    end if;
end
$$;
