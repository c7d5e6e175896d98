-- Who said a card, or null if it is no turn of a conversation. SQL callers often give the speaker only in the text.
create or replace function memdb._speaker(card memdb.card) returns text
language sql immutable as $$
    select case when card.kind = 'message' or card.kind = 'fact' and card.thread is not null then coalesce(
        card.metadata ->> 'speaker', card.metadata ->> 'role',
        substring(left(card.text, 12) from '(?i)^(user|assistant|tool|system): '), case when card.kind = 'message' then 'user' end
    ) end
$$;

-- Whether a speaker's turns teach: those named, or by default every person's. A tool's never do.
create or replace function memdb._teaches(speaker text, speakers text[] default null) returns boolean
language sql immutable as $$
    select lower(speaker) not in ('tool', 'function') and coalesce(
        lower(speaker) = any (lower(speakers::text)::text[]),
        lower(speaker) not in ('assistant', 'ai', 'model', 'bot', 'chatbot', 'system', 'developer', 'ассистент', 'бот'))
$$;

-- A turn's own words: without its speaker, and without any memories that an application put into it.
create or replace function memdb._own_words(turn memdb.card) returns text
language sql immutable as $$
    select btrim(memdb._without_memories(case
        when starts_with(turn.text, memdb._speaker(turn) || ': ') then substr(turn.text, length(memdb._speaker(turn)) + 3) else turn.text
    end), E' \n')
$$;

create or replace function memdb._without_memories(text text) returns text
language sql immutable as $$
    select case when strpos(text, '<memories>') = 0 then text else regexp_replace(text, '<memories>.*?(</memories>|$)', '', 'g') end
$$;

create or replace function memdb._is_learned(key text) returns boolean
language sql immutable as $$
    select coalesce(starts_with(key, 'learned/'), false)
$$;
