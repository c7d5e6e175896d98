do $$
declare
    _extension text;
begin
    foreach _extension in array array['vector', 'pg_trgm'] loop
        continue when exists (select from pg_catalog.pg_extension where extname = _extension);
        begin
            execute format('create extension %I', _extension);
        exception when insufficient_privilege or feature_not_supported or undefined_file then
            raise exception 'the extension % is missing and cannot be created: %', _extension, sqlerrm
                using errcode = 'MD010', hint = format(
                    'Install it on the server, and run as a superuser in this database: CREATE EXTENSION %I;',
                    _extension);
        end;
    end loop;
end
$$;
