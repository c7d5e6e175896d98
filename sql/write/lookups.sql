-- What a writer, who holds the lock and so knows every event, looks up.

-- The version of a fact that is effective at a moment.
create or replace function memdb._version_at(scope text, fact uuid, moment timestamptz) returns memdb.card
language plpgsql stable as $$
begin
    return memdb._card(scope, (
        select s.card_id from (
            select s.card_id, s.since from memdb.spans s
            where s.scope = _version_at.scope and s.fact = _version_at.fact
              and s.known_until = 9223372036854775807 and s.until > moment
            order by s.until, s.since desc limit 1
        ) s
        where s.since <= moment
    ));
end
$$;

create or replace function memdb._card(scope text, id bigint) returns memdb.card
language plpgsql stable strict as $$
begin
    return (
        select row(c.id, c.scope, c.key, c.text, c.value, c.valid_from, c.valid_until, c.recorded_at,
                   c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources)::memdb.card
        from memdb.cards c where c.scope = _card.scope and c.id = _card.id
    );
end
$$;

create or replace function memdb._existing_card(scope text, id bigint) returns memdb.cards
language plpgsql stable as $$
declare
    _card memdb.cards;
begin
    select * into _card from memdb.cards c where c.scope = _existing_card.scope and c.id = _existing_card.id;
    if not found then
        raise exception 'scope % has no card %', quote_literal(scope), coalesce(id::text, 'null')
            using errcode = 'MD002', hint = 'Take the id from a search or the history of this scope.';
    end if;
    return _card;
end
$$;

-- A card that has not been erased, nor written after a pin.
create or replace function memdb._intact_card(scope text, id bigint, max_event_id bigint default null) returns memdb.cards
language plpgsql stable as $$
declare
    _card constant memdb.cards := memdb._existing_card(scope, id);
begin
    if _card.erased_by is not null or id > max_event_id then
        raise exception 'card % %', id, case when id > max_event_id then 'was written after the pin' else 'has been erased' end
            using errcode = 'MD002', hint = 'Take the id from a search or the history of this scope.';
    end if;
    return _card;
end
$$;
