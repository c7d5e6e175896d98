-- The card for what an extractor proposes, or an error that says why it is dropped.
-- A fact that ends is a version that holds for no time. Unlike a tombstone, it has a quote, and goes with its turn.
create or replace function memdb._checked_fact(turn memdb.card, proposed jsonb, extractor text, speakers text[]) returns memdb.card
language plpgsql stable as $$
declare
    _speaker constant text := memdb._speaker(turn);
    _quote text;
    _card memdb.card;
begin
    if not memdb._teaches(_speaker, speakers) then
        raise exception 'the turns of % do not teach', quote_literal(_speaker) using errcode = 'MD001';
    end if;
    _quote := memdb._as_written(btrim(proposed ->> 'quote'), memdb._without_memories(turn.text));
    if _quote is null then
        raise exception 'the quote is not in that turn' using errcode = 'MD001';
    elsif coalesce(proposed ->> 'key', '') !~ '[[:alnum:]]' or proposed ->> 'key' ~ '^learned/?$' then
        raise exception 'the key is empty' using errcode = 'MD001';
    end if;
    _card.scope := turn.scope;
    _card.key := memdb._key_for_speaker(turn.scope, regexp_replace(btrim(proposed ->> 'key'), '^(learned/)*', 'learned/'), _speaker);
    _card.text := proposed ->> 'text';
    _card.valid_from := memdb._time_told('valid_from', proposed ->> 'valid_from', turn);
    _card.valid_until := memdb._time_told('valid_until', proposed ->> 'valid_until', turn);
    _card.importance := proposed ->> 'importance';
    _card.sources := array[turn.id];
    _card.metadata := jsonb_build_object('quote', _quote, 'extractor', extractor, 'speaker', _speaker);
    if proposed -> 'ends' = 'true' then
        _card.valid_from := coalesce(_card.valid_until, _card.valid_from, turn.valid_from);
        _card.valid_until := _card.valid_from;
    end if;
    _card.valid_from := coalesce(_card.valid_from, turn.valid_from);
    return memdb._checked_card(_card);
end
$$;

-- An ISO date or time, or words such as "last Friday", which count from the turn.
create or replace function memdb._time_told(name text, told text, turn memdb.card) returns timestamptz
language plpgsql stable as $$
declare
    _zone text;
    _time timestamptz;
begin
    if told is null or told ~ '^\d{4}-\d\d-\d\d[T ]\d' then
        return told;
    end if;
    _zone := memdb.settings(turn.scope) ->> 'timezone';
    _time := case when told ~ '^\d{4}-\d\d-\d\d$' then told::timestamp at time zone _zone
        else (select p.since from memdb.read_time(told, now => turn.valid_from, timezone => _zone) p) end;
    if _time is null then
        raise exception '% is not a time: %', name, quote_literal(left(told, 80)) using errcode = 'MD001';
    end if;
    -- As midnight, "today" would lose to what was said this morning.
    return case when name = 'valid_from' and (_time at time zone _zone)::date = (turn.valid_from at time zone _zone)::date
        then turn.valid_from else _time end;
end
$$;

-- A quote as the turn has it, or null. Models change case, spacing and the kind of quotation mark.
create or replace function memdb._as_written(quote text, said text) returns text
language sql immutable as $$
    select case
        when quote !~ '[[:alnum:]]' then null
        when strpos(said, quote) > 0 then quote
        when length(quote) <= 2000 then (regexp_match(said, regexp_replace(regexp_replace(regexp_replace(regexp_replace(
            quote, '([^[:alnum:][:space:]"''’“”«»])', '\\\1', 'g'), '["''’“”«»]', '["''’“”«»]', 'g'), '[её]', '[её]', 'g'), '\s+', '\\s+', 'g'
        ), 'i'))[1]
    end
$$;

-- In a chat of several people, "user" is whoever used the key first, and the others get keys under their own names.
create or replace function memdb._key_for_speaker(scope text, key text, speaker text) returns text
language plpgsql stable as $$
begin
    if starts_with(key, 'learned/user/') and lower(speaker) <> (
        select lower(c.metadata ->> 'speaker') from memdb.cards c
        where c.scope = _key_for_speaker.scope and c.fact = memdb._hash(_key_for_speaker.key) and c.erased_by is null
          and memdb._teaches(c.metadata ->> 'speaker')
        order by c.valid_from, c.id limit 1
    ) and memdb._teaches(speaker) then
        return 'learned/' || case when lower(speaker) = 'user' then 'the user' else lower(speaker) end || substr(key, 13);
    end if;
    return key;
end
$$;
