-- A cursor holds the clocks of the listing's first page, so later writes neither add a row to it nor move one.
create or replace function memdb._cursor(page memdb._page, valid_from timestamptz, id bigint) returns text
language sql stable as $$
    select concat_ws(
        '_', page.max_event_id, (extract(epoch from page.as_of) * 1000000)::bigint,
        (extract(epoch from valid_from) * 1000000)::bigint, id)
$$;

create or replace function memdb._page_for(scope text, as_of timestamptz, max_event_id bigint, cursor text, k integer)
returns memdb._page
language plpgsql stable as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
    _parts constant text[] := regexp_match(cursor, '^([0-9]{1,18})_(-?[0-9]{1,18})_(-?[0-9]{1,18})_([0-9]{1,18})$');
    _epoch constant timestamp := 'epoch';
    _times timestamptz[];
begin
    if k not between 1 and 1000 then
        raise exception 'k is %', k using errcode = 'MD001', hint = 'Ask for 1 to 1000 rows a page.';
    elsif cursor is null then
        return row(_clock.as_of, _clock.max_event_id, 'infinity'::timestamptz, 0::bigint, coalesce(k, 50));
    elsif _parts is null or least(_parts[2]::bigint, _parts[3]::bigint) < -62135596800000000 then  -- the year 1
        raise exception 'the cursor is not one that a listing gave: %', quote_literal(left(cursor, 80))
            using errcode = 'MD001', hint = 'Pass that of the page before, or none for the first page.';
    end if;
    -- As text, since multiplying an interval would round.
    _times := array[
        (_epoch + (_parts[2] || ' microseconds')::interval) at time zone 'UTC',
        (_epoch + (_parts[3] || ' microseconds')::interval) at time zone 'UTC'];
    return row(_times[1], least(_parts[1]::bigint, _clock.max_event_id), _times[2], _parts[4]::bigint, coalesce(k, 50));
end
$$;

-- Words to look for, in the form in which cards are compared.
create or replace function memdb._sought_words(name text, words text) returns text
language plpgsql immutable as $$
declare
    _sought constant text := regexp_replace(memdb._normalize(words), '^\s+|\s+$', '', 'g');
begin
    perform memdb._check_text(name, _sought, memdb._longest('query'), required => true);
    return _sought;
end
$$;
