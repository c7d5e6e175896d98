create or replace function memdb.read_time(query text, now timestamptz default null) returns setof memdb.period
language plpgsql stable rows 1 set search_path from current as $$
declare
    _folded constant text := regexp_replace(memdb._fold(query), '\s+', ' ', 'g');
    _now constant timestamptz := coalesce(now, statement_timestamp());
    _mention record;
    _mentions integer := 0;
    _lead text;
    _phrase text;
    _period memdb.period;
begin
    if not isfinite(_now) then
        return;
    end if;
    for _mention in
        select p.phrase, p.lead, days
        from memdb._time_phrases(_folded) p, memdb._calendar_range(p.phrase, (_now at time zone 'UTC')::date) days
        where memdb._is_time(p.phrase, p.lead, p.tail) and days is not null
    loop
        _mentions := _mentions + 1;
        _lead := _mention.lead;
        _phrase := _mention.phrase;
        _period.phrase := concat_ws(', ', _period.phrase, _phrase);
        _period.since := least(_period.since, lower(_mention.days)::timestamp at time zone 'UTC');
        _period.before := greatest(_period.before, upper(_mention.days)::timestamp at time zone 'UTC');
    end loop;
    if _mentions = 0 then
        return;
    end if;

    if _mentions = 1 and _lead ~ '\m(before|until|prior to|до|перед)( \S+){0,4} $' then
        _period := row(_phrase, null, _period.since, null);
    elsif _mentions = 1 and _lead ~ '\m((after|после)( \S+){0,4}|since|с) $' then
        _period.before := null;
    end if;

    -- Only a question that is plainly about one time in the past may set today's versions aside.
    if _mentions = 1 and _period.before <= _now
        and _folded !~ '\m(now|currently|still|сейчас|теперь)\M'
        and (_folded ~ '\m(was|were|did|had|held|[a-z]{2,}ed|[а-я]{2,}л([аои](сь)?|ся)?)\M'
             or _period.since is null
             or _phrase ~ '(ago|назад)$|^(last|(поза)?прошл)'
             or _phrase ~ '\d{4}' and _lead ~ '\m(in|on|during|as of|в) $')
    then
        _period.as_of := _period.before - interval '1 microsecond';
    end if;
    return next _period;
end
$$;

comment on function memdb.read_time is
    'How search reads a time named in a question, in English or Russian: one row, or none. Days are UTC.';
