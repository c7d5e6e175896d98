-- Units run in parallel with cards, and may be null. They are known from an event, by default the card's own.
create or replace function memdb._store_vectors(
    scope text, cards memdb._span_summary[], units halfvec[], event_id bigint, is_large boolean
) returns void
language plpgsql as $$
begin
    -- A scope that has grown large moves into the graph a little with each write, so that no write stalls.
    if memdb._insert_vectors(scope, cards, units, event_id, is_large) and is_large then
        perform memdb._place_waiting_vectors(scope, 2 * cardinality(cards), patient => false);
    end if;
end
$$;

-- Returns whether there were any.
create or replace function memdb._insert_vectors(
    scope text, cards memdb._span_summary[], units halfvec[], event_id bigint, is_large boolean
) returns boolean
language plpgsql as $$
declare
    _card memdb._span_summary;
    _unit halfvec;
    _place text;
    _n integer := 0;
begin
    -- One by one, since a vector's place depends on those before it.
    foreach _card in array cards loop
        _n := _n + 1;
        _unit := units[_n];
        continue when _unit is null;
        _place := case when is_large then memdb._place(scope, _card.fact, _card.is_live, _unit) else 'waiting' end;
        insert into memdb.vectors
        values (scope, _card.card_id, _card.fact, _card.has_key, _card.is_live, _card.valid_from, _card.until,
                _card.ended_by, coalesce(event_id, _card.card_id), _place, _unit);
    end loop;
    return _place is not null;
end
$$;
