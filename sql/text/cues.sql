-- What the wording of a card or a question gives away, apart from its topic. Only its start is read.
create or replace function memdb._cues(normalized text) returns text[]
language plpgsql immutable as $$
declare
    _spaced constant text := memdb._spaced(left(normalized, 600));
    _words constant text[] := array_remove(string_to_array(_spaced, ' '), '');
    _is_past constant boolean := memdb._has_past_verb_among(_words);
begin
    return array_remove(array[
        case when strpos(normalized, '?') > 0 then 'asks' end,
        case when memdb._word_set('{i,i''m,i''ve,i''d,i''ll,my,me,mine,we,we''re,we''ve,our,я,меня,мне,мной,мой,моя,мое,мои,мою,моего,
            моей,моем,моему,моих,мы,нас,нам,наш,наша,наше,наши,нашу,нашего,нашей,нашем,наших}') ?| _words then 'first_person' end,
        case when memdb._word_set('{you,your,you''ve,ты,тебя,твой,твоя,твое,твои,вы,ваш,ваша,ваше,ваши}') ?| _words then 'second_person' end,
        case when memdb._word_set('{now,nowadays,anymore,instead,switched,moved,relocated,changed,replaced,quit,stopped,updated,update,
            raised,lowered,increased,reduced,extended,postponed,rescheduled,pushed,migrated,upgraded,swapped,renamed,left,sold,
            dropped,cancelled,canceled,removed,deleted,closed,retired,resigned,promoted,became,traded,correction,divorced,ended,
            теперь,отныне,вместо,ушел,ушла,ушли,стал,стала}') ?| _words
            or _spaced like any ('{% no longer %,% any more %,% these days %,% took over %,% gave up %,% given up %,% called off %,% stepped down %,
                % my new %,% our new %,% new job %,% больше не %,% уже не %,% нову_ работу %,% мо_ нов%,% сменил%,% поменял%,
                % изменил%,% заменил%,% перешел %,% перешл%,% переехал%,% перебрал%,% перенес%,% пересел%,% бросил%,% перестал%,
                % отменил%,% отменен%,% повысил%,% поднял%,% снизил%,% увеличил%,% продал%,% уволил%,% удалил%,% закрыл%,
                % отказал%,% устроил_с%,% устроился %,% отключил%,% развел%,% убрал%,% расстал%}') then 'change' end,
        case when memdb._word_set('{not,never,don''t,doesn''t,isn''t,aren''t,can''t,не,нет}') ?| _words then 'negation' end,
        case when memdb._word_set('{if,would,might,maybe,wish,thinking,considering,someday,imagine,suppose,i''d,we''d,dream,hope,hoping,
            бы,если,может,возможно,
            мечтаю,мечтает,думаю,думает,подумываю,представь,допустим}') ?| _words then 'tentative' end,
        case when memdb._word_set('{also,too,another,second,additionally,тоже,также,еще,второй,вторая,вторую,второго}') ?| _words
            or _spaced like '% as well %' then 'addition' end,
        case when memdb._word_set('{yesterday,today,tomorrow,last,next,ago,recently,week,weekend,month,year,years,monday,tuesday,
            wednesday,thursday,friday,saturday,sunday,вчера,сегодня,завтра,назад,недавно,неделе,неделю,выходных,месяце,месяц,
            году,года,лет}') ?| _words then 'time' end,
        case when _is_past then 'past' end,
        -- "We flew to Rome", but not "The wedding is booked" or "It was founded".
        case when _is_past and not memdb._word_set('{is,are,am,was,were,has,have}') ?| _words then 'event' end,
        case when _words[1] in ('when', 'когда') or _spaced like any ('{% how long %,% как давно %}') then 'when' end
    ], null);
end
$$;

-- The first term of a text, which is usually what it is about.
create or replace function memdb._subject(normalized text) returns text
language plpgsql immutable as $$
declare
    _word text;
    _terms text[];
begin
    foreach _word in array memdb._word_list(left(normalized, 60)) loop
        _terms := memdb._term_array(_word);
        if _terms <> '{}' then
            return _terms[1];
        end if;
    end loop;
    return null;
end
$$;

-- The terms for people whom a card may be about, other than its speaker.
create or replace function memdb._relation_terms() returns text[]
language sql immutable as $$
    select memdb._term_array('wife husband partner girlfriend boyfriend sister brother mother father mum mom dad parents son daughter
        grandmother grandfather grandma grandpa aunt uncle cousin nephew niece friend neighbour neighbor colleague coworker
        жена муж сестра брат мама мать папа отец родители сын дочь дочка бабушка дедушка тетя дядя племянник племянница
        отца друг подруга приятель напарник сосед соседка коллега теща свекровь')
$$;

-- The terms of things that a person has many of at once, so that one more replaces none.
create or replace function memdb._plural_terms() returns text[]
language sql immutable as $$
    select memdb._term_array('allergic allergy intolerant like love enjoy hate dislike speak play hobby own friend visit must never always
        аллергия непереносимость люблю любит нравится ненавижу ненавидит говорю говорит знаю знает играю играет хобби увлекаюсь
        увлекается умею умеет должен должны нельзя')
$$;
