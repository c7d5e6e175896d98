-- A wrong locale raises no error: it silently loses Russian. So try what search relies on.
do $$
declare
    _works boolean := current_setting('server_encoding') = 'UTF8';
begin
    if _works then
        execute format(
            $probe$
                select lower('ПАРОЛЬ') = 'пароль'
                   and cardinality(%s.show_trgm('пароль')) > 0
                   and tsvector_to_array(to_tsvector('pg_catalog.russian', '«Пароли»')) = '{парол}'
            $probe$,
            (select extnamespace::regnamespace from pg_catalog.pg_extension where extname = 'pg_trgm')
        ) into _works;
    end if;
    if not _works then
        raise exception 'database % (encoding %, LC_CTYPE %) cannot fold and split Cyrillic text',
            current_database(), current_setting('server_encoding'),
            (select datctype from pg_catalog.pg_database where datname = current_database())
            using errcode = 'MD010',
                  hint = 'Use one made by: CREATE DATABASE memory TEMPLATE template0 ENCODING ''UTF8'' '
                         'LOCALE_PROVIDER libc LOCALE ''C.UTF-8'';';
    end if;
end
$$;
