-- PostgreSQL would also take "UTC+3", which it reads as west of Greenwich, and "CET", which it reads without summer time.
create or replace function memdb._check_timezone(timezone text) returns void
language plpgsql stable as $$
begin
    if upper(timezone) in ('UTC', 'GMT') then
        return;
    elsif lower(timezone) in ('localtime', 'posixrules', 'factory')
        or exists (select from pg_timezone_abbrevs a where a.abbrev = upper(timezone))
        or not exists (select from pg_timezone_names z where lower(z.name) = lower(timezone))
    then
        raise exception 'there is no time zone %', quote_literal(left(timezone, 100)) using errcode = 'MD001',
            hint = 'Pass an IANA name, such as Europe/Berlin, and not an offset or an abbreviation.';
    end if;
end
$$;
