-- Before an event that ends, at some time, one card or (with no card_id) all versions of a fact up to then: retracts
-- the cards derived from them. Coming first, these tombstones are under every pin that the event is.
create or replace function memdb._end_derived(scope text, fact uuid, card_id bigint, at timestamptz, moment timestamptz)
returns void
language plpgsql as $$
declare
    _derivation record;
    _source_from timestamptz;
    _derived memdb.cards;
    _end timestamptz;
begin
    for _derivation in
        select d.source_id, d.derived_id from memdb.derivations d where d.scope = _end_derived.scope and d.fact = _end_derived.fact
    loop
        continue when _derivation.source_id <> card_id;
        _source_from := (memdb._card(scope, _derivation.source_id)).valid_from;
        continue when card_id is null and _source_from > at;
        _derived := memdb._existing_card(scope, _derivation.derived_id);
        -- If the source now never holds, neither does a card that began before it.
        _end := case when at <= _source_from then least(at, _derived.valid_from) else at end;
        -- One that has expired still answers a question about its time, which a retracted source must not.
        continue when card_id is null and _derived.valid_until <= _end or memdb._is_retracted(scope, _derived.fact, _derived.id, _end);
        perform memdb._before_insight_ends(scope, _derived, _end, moment);
        perform memdb._append_tombstone(scope, _derived.fact, _derived.id, _derived.key, _end, 'a source no longer holds', moment);
    end loop;
end
$$;

create or replace function memdb._is_retracted(scope text, fact uuid, card_id bigint, at timestamptz) returns boolean
language plpgsql stable as $$
begin
    return exists (
        select from memdb.tombstones t
        where t.scope = _is_retracted.scope and t.fact = _is_retracted.fact and t.card_id = _is_retracted.card_id
          and t.at <= _is_retracted.at
    );
end
$$;
