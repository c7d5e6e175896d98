-- Before a derived card is appended: when the first of its sources is due to end, if any is. The caller holds the lock.
-- A card may begin before its source, which can tell of the past. That source has to hold when it begins itself.
create or replace function memdb._sources_end(card memdb.card) returns timestamptz
language plpgsql stable as $$
declare
    _source_id bigint;
    _source memdb.cards;
    _needed_at timestamptz;
    _until timestamptz;
    _end timestamptz := 'infinity';
begin
    foreach _source_id in array card.sources loop
        _source := memdb._existing_card(card.scope, _source_id);
        _needed_at := greatest(card.valid_from, _source.valid_from);
        select upper(stretch) into _until from unnest((
            select range_agg(tstzrange(s.since, s.until)) from memdb.spans s
            where s.scope = card.scope and s.card_id = _source_id and s.known_until + 0 = 9223372036854775807
        )) stretch
        where stretch @> _needed_at;
        if not found then
            perform memdb._refuse_source(card, _source_id, _needed_at);
        elsif card.key = _source.key then
            raise exception 'the % would supersede its own source, card %', card.kind, _source_id
                using errcode = 'MD001', hint = 'Give it another key, or none.';
        end if;
        _end := least(_end, _until);
    end loop;
    return nullif(_end, 'infinity');
end
$$;

create or replace function memdb._refuse_source(card memdb.card, source_id bigint, at timestamptz) returns void
language plpgsql stable as $$
begin
    raise exception 'card % does not hold at %, and so cannot be a source of this %', source_id, at, card.kind
        using errcode = 'MD003', hint = 'Read the cards again, and use only those that hold.';
end
$$;
