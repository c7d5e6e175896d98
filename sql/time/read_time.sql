create or replace function memdb.read_time(query text, now timestamptz default null, timezone text default null)
returns setof memdb.period
language plpgsql stable rows 1 set search_path from current as $$
begin
    if timezone is not null then
        perform memdb._check_timezone(timezone);
    end if;
    return query
    select * from memdb._read_time(query, coalesce(now, statement_timestamp()), coalesce(timezone, 'UTC')) p where p.phrase is not null;
end
$$;

comment on function memdb.read_time is
    'How search reads a time named in a question, in English or Russian: one row, or none. Days are the time zone''s, or UTC.';

create or replace function memdb._read_time(query text, now timestamptz, timezone text) returns memdb.period
language plpgsql stable as $$
declare
    _mention record;
    _mentions integer := 0;
    _relation text;
    _period memdb.period;
begin
    if not isfinite(now) then
        return null;
    end if;
    for _mention in select * from memdb._time_mentions(memdb._single_spaced(memdb._normalize(memdb._ends_of(query))), now at time zone timezone) loop
        -- A closing year overrules what only sounds like a time: "who hosts the today show in 2019".
        if _mentions > 0 and memdb._is_closing_year(_mention.phrase, _mention.lead, _mention.tail)
            and memdb._year_in(_period.phrase) is null and not memdb._says(_mention.lead, '{and,or,than,и,или,чем}')
        then
            _period := null;
            _mentions := 0;
        end if;
        _mentions := _mentions + 1;
        _period.phrase := concat_ws(', ', _period.phrase, _mention.phrase);
        _period.since := least(_period.since, lower(_mention.times) at time zone timezone);
        _period.before := greatest(_period.before, upper(_mention.times) at time zone timezone);
    end loop;
    if _mentions <> 1 then
        return _period;
    end if;

    _relation := case when not _mention.is_run then memdb._relation(_mention.lead, _mention.tail) end;
    _period.before := case _relation when 'since' then null when 'before' then _period.since else _period.before end;
    _period.since := case when _relation in ('before', 'through') then null else _period.since end;

    if not memdb._asks_about_then(_mention.phrase, _mention.lead, _mention.tail) or _period.since > now then
        return _period;
    elsif (_mention.is_run or _relation = 'since') and _mention.lead like any ('{%chang%,%differ%,%измен%,%поменя%,%разниц%}') then
        return _period;  -- What has changed is told by today's versions.
    elsif _period.before <= now then
        _period.as_of := _period.before - interval '1 microsecond';
    elsif memdb._tense(_mention.lead || _mention.tail) = 'past' then
        _period.as_of := now;  -- The period is still running, but facts may have ended in it.
    end if;
    return _period;
end
$$;

-- The words at the start and the end of a long text. The dates in between are those of what was pasted, and not a question's.
create or replace function memdb._ends_of(query text) returns text
language sql immutable as $$
    select case when length(query) <= 600 then query else
        left(query, 300 - strpos(reverse(left(query, 300)), ' ')) || ' . ' || substr(right(query, 300), strpos(right(query, 300), ' ') + 1)
    end
$$;
