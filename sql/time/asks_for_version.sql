-- Questions that choose among versions by their order, and not by a date.

-- "My previous phone", «где я жил раньше».
create or replace function memdb._asks_for_previous(normalized_query text) returns boolean
language plpgsql stable as $$
declare
    _spaced constant text := memdb._spaced(normalized_query);
begin
    if _spaced not like all ('{% previous%,% prior %,% former%,% old %,% ex %,% used to %,% use to %,% before %,% earlier %,% past %,
        % раньше %,% ранее %,% прежн%,% прежде %,% предыдущ%,% бывш%,% стар%,% прошл%,% до %,% перед %}') then
        return false;
    end if;
    return (
        memdb._says(normalized_query, '{previous,previously,former,formerly,my ex,his ex,her ex,my prior,our prior,my earlier}')
        or _spaced like any ('{% прежн%,% предыдущ%,% бывш%,% прошл%}')
            and not memdb._says(normalized_query, '{по прежнему,прошлый раз,прошло,прошла,прошли}')
        or (memdb._says(normalized_query, '{my old,our old,your old,his old,her old,their old,the old,
                                             старый,старая,старое,старые,старого,старой,старом,старую,старых}')
            or _spaced like '%''s old %')
            and _spaced not like all ('{% old friend%,% old town %,% old man %,% стар__ друг%,% стар___ друг%,% стар__ город%,% насколько %}')
        -- Not "the tool that is used to build it".
        or memdb._says(normalized_query, '{used to}')
            and not memdb._says(normalized_query, '{is used,are used,was used,were used,be used,been used,get used,got used,
                                                    getting used,am used,i''m used,am i used}')
        or memdb._says(normalized_query, '{use to be,use to live,use to work,use to have,use to own,use to drive,use to like,use to go}')
        or memdb._says(normalized_query, '{раньше,ранее,прежде}')
            and not memdb._says(normalized_query, '{чем,или,можно раньше,не раньше,не ранее,прежде всего}')
        or memdb._says(normalized_query, '{чем я раньше,чем раньше,before i moved,before we moved,before moving,before the move,до переезда}')
        or memdb._has_past_verb(normalized_query) and (
            rtrim(_spaced) like any ('{% before,% earlier,% in the past}')
            or memdb._says(normalized_query, '{before that,before this,before then,до этого,до того,перед этим}')
            -- A state that something ended, and not "what did I eat before the run".
            or memdb._says(normalized_query, '{before,prior to,до,перед}')
                and not memdb._says(normalized_query, '{before tax,до скольки,до сих,до вечера,до ночи,до утра}')
                and _spaced like any ('{% live%,% work%,% own%,% drive %,% use %,% was my %,% was our %,% was the %,% who was %,
                    % chang%,% switch%,% жил%,% работал%,% ездил%,% пользовал%,% был% у %,% у % был%,% кто был%,% смены %}')
        )
    ) and memdb._named_time(normalized_query) is null;
end
$$;

-- "When did I last see her?", «в последний раз». Not "last week", nor "my last name".
create or replace function memdb._asks_for_latest(normalized_query text) returns boolean
language plpgsql stable as $$
declare
    _rest text := memdb._spaced(normalized_query);
    _phrase text;
begin
    if _rest not like all ('{% last %,% latest %,% newest %,% recent%,% последн%,% свеж%,% нов%,% недавн%,% прошлый раз %,% крайний раз %}') then
        return false;
    end if;
    foreach _phrase in array coalesce(string_to_array(memdb._named_time(normalized_query), ', '), '{}') loop
        _rest := replace(replace(_rest, ' last' || memdb._spaced(_phrase), ' '), memdb._spaced(_phrase), ' ');
    end loop;
    return memdb._says(_rest, '{last time,most recent,most recently,newest,прошлый раз,крайний раз}')
        or memdb._says(_rest, '{latest}') and not memdb._says(_rest, '{at the latest}')
        or memdb._says(_rest, '{last}') and not memdb._says(_rest, '{last name,last names,at last,how long,to last,will last,before last}')
        or _rest like any ('{% последн%,% сам__ свеж%,% сам__ нов%,% сам__ недавн%}') and not memdb._says(_rest, '{последнее время}');
end
$$;

-- The words in which a question names a time, if it does.
create or replace function memdb._named_time(query text) returns text
language sql stable as $$
    select case when memdb._may_name_time(query) then (memdb._read_time(query, statement_timestamp(), 'UTC')).phrase end
$$;
