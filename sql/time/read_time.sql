create or replace function memdb.read_time(query text, now timestamptz default null) returns setof memdb.period
language plpgsql stable rows 1 set search_path from current as $$
declare
    _normalized constant text := regexp_replace(memdb._normalize(query), '\s+', ' ', 'g');
    _now constant timestamptz := coalesce(now, statement_timestamp());
    _mention record;
    _mentions integer := 0;
    _lead text;
    _tail text;
    _relation text;
    _phrase text;
    _period memdb.period;
begin
    if not isfinite(_now) then
        return;
    end if;
    for _mention in
        select p.phrase, p.lead, p.tail, days
        from memdb._time_phrases(_normalized) p, memdb._calendar_range(p.phrase, (_now at time zone 'UTC')::date) days
        where memdb._is_time(p.phrase, p.lead, p.tail) and days is not null
    loop
        _mentions := _mentions + 1;
        _lead := _mention.lead;
        _tail := _mention.tail;
        _phrase := _mention.phrase;
        _period.phrase := concat_ws(', ', _period.phrase, _phrase);
        _period.since := least(_period.since, lower(_mention.days)::timestamp at time zone 'UTC');
        _period.before := greatest(_period.before, upper(_mention.days)::timestamp at time zone 'UTC');
    end loop;
    if _mentions = 0 then
        return;
    end if;

    -- "before 3 March" and "before the deploy on 3 March", but not "before tax in 2024".
    _relation := substring(_lead from '\m(before|until|prior to|after|since)(?: the| (?:the|my|our|we|i)(?: \S+){1,3} (?:on|in|of))? $');
    _relation := coalesce(_relation, substring(_lead from '\m(до|перед|после)(?: \S{3,}){0,2} $'), substring(_lead from '\m(с) $'));
    if _mentions = 1 and _relation in ('after', 'since', 'после', 'с') then
        _period.before := null;
    elsif _mentions = 1 and _relation is not null then
        _period := row(_phrase, null, _period.since, null);
    end if;

    if _mentions = 1 and _period.before <= _now and memdb._asks_about_then(_phrase, _lead, _tail) then
        _period.as_of := _period.before - interval '1 microsecond';
    end if;
    return next _period;
end
$$;

comment on function memdb.read_time is
    'How search reads a time named in a question, in English or Russian: one row, or none. Days are UTC.';
