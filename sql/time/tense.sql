create or replace function memdb._has_past_verb(normalized text) returns boolean
language sql immutable as $$
    select memdb._has_past_verb_among(memdb._word_list(normalized))
$$;

create or replace function memdb._has_past_verb_among(words text[]) returns boolean
language plpgsql immutable as $$
declare
    _word text;
begin
    if memdb._word_set('{was,were,did,had,held,wasn''t,weren''t,didn''t,went,came,met,saw,ate,drank,bought,sold,paid,spent,
                         said,told,wrote,sent,gave,took,got,made,won,lost,left,ran,drove,flew,broke,spoke,began,ел,ела,ели}') ?| words then
        return true;
    elsif (array_to_string(words, ' ') || ' ') not like all ('{"%ed %",%л%}') then
        return false;
    end if;
    foreach _word in array words loop
        if _word like '__%ed' and _word not like '%eed'
            or _word like any ('{__%л,__%ла,__%ло,__%ли,__%лся,__%лась,__%лось,__%лись}')
               and _word not in ('или', 'если', 'около', 'после', 'дела', 'недели', 'квартал', 'начала', 'числа')
        then
            return true;
        end if;
    end loop;
    return false;
end
$$;

create or replace function memdb._has_present_verb(normalized text) returns boolean
language sql immutable as $$
    select memdb._says(normalized, '{is,are,am,does,do i,do we,do they,should,what''s,who''s,where''s,when''s}')
        or memdb._says(normalized, '{do you}') and not memdb._says(normalized, '{do you know,do you remember,do you recall}')
$$;

-- Which way a question looks: 'past', 'present' or 'future'. Null for mere keywords.
create or replace function memdb._tense(normalized text) returns text
language sql immutable as $$
    select case
        when memdb._says(normalized, '{was,were,did,был,была,было,были}') then 'past'
        when memdb._says(normalized, '{will,won''t,shall,i''ll,we''ll,going to,planned,scheduled,upcoming,plans,planning,
            буду,будет,будем,будешь,будете,будут,предстоит,планы,планирую,планируем,собираюсь,собираемся,
            запланировано,запланирован,запланирована,запланированы}') then 'future'
        when memdb._has_past_verb(normalized) then 'past'
        -- Russian has no word for "is".
        when memdb._has_present_verb(normalized)
            or memdb._says(normalized, '{что,кто,где,куда,когда,кем,чем,сколько,какой,какая,какое,какие}') then 'present'
    end
$$;
