-- An insight holds only while all its sources do. These two functions keep it so, for every as_of and every pin.

-- Before an insight is appended: when the first of its sources is due to end. The caller holds the lock.
create or replace function memdb._sources_end(insight memdb.card) returns timestamptz
language plpgsql stable as $$
declare
    _source bigint;
    _until timestamptz;
    _end timestamptz := 'infinity';
begin
    foreach _source in array insight.sources loop
        select upper(stretch) into _until from unnest((
            select range_agg(tstzrange(s.since, s.until)) from memdb.spans s
            where s.scope = insight.scope and s.card_id = _source and s.known_until + 0 = 9223372036854775807
        )) stretch
        where stretch @> insight.valid_from;
        if not found then
            raise exception 'card % does not hold at %, and so cannot be a source of an insight', _source, insight.valid_from
                using errcode = 'MD003', hint = 'Read the cards again, and sum up those that hold.';
        elsif insight.key = (memdb._card(insight.scope, _source)).key then
            raise exception 'the insight would supersede its own source, card %', _source
                using errcode = 'MD001', hint = 'Give it another key, or none.';
        end if;
        _end := least(_end, _until);
    end loop;
    return nullif(_end, 'infinity');
end
$$;

-- Before an event that ends, at some time, one card or all versions of a fact up to then: retracts their insights.
-- Coming first, these tombstones are under every pin that the event is.
create or replace function memdb._end_derived(scope text, fact uuid, card_id bigint, at timestamptz, moment timestamptz)
returns void
language plpgsql as $$
declare
    _insight memdb.cards;
    _derivation record;
    _card_id bigint;
begin
    for _derivation in select f.source_id, f.derived_id from memdb.derivations f where f.scope = _end_derived.scope and f.fact = _end_derived.fact loop
        continue when coalesce(_derivation.source_id <> card_id, (memdb._card(scope, _derivation.source_id)).valid_from > at);
        _insight := memdb._existing_card(scope, _derivation.derived_id);
        -- One that has expired still answers a question about its time, which a retracted source must not.
        continue when card_id is null and _insight.valid_until <= at or memdb._is_retracted(scope, _insight.fact, _insight.id, at);
        -- The versions that it superseded go too, or they would hold again.
        for _card_id in
            select c.id from memdb.cards c
            where c.scope = _end_derived.scope and c.fact = _insight.fact and c.erased_by is null
              and (c.valid_from, c.id) < (_insight.valid_from, _insight.id) and _insight.valid_from <= greatest(at, moment)
              and not memdb._is_retracted(_end_derived.scope, c.fact, c.id, greatest(at, _insight.valid_from))
            order by c.valid_from, c.id
        loop
            perform memdb._append_tombstone(
                scope, _insight.fact, _card_id, _insight.key, greatest(at, _insight.valid_from), 'an insight superseded it', moment);
        end loop;
        perform memdb._append_tombstone(scope, _insight.fact, _insight.id, _insight.key, at, 'a source no longer holds', moment);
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

-- These cards, and every insight that was ever made of them, or of those in turn.
create or replace function memdb._with_derived(scope text, card_ids bigint[]) returns bigint[]
language plpgsql stable as $$
declare
    _all bigint[] := '{}';
begin
    while card_ids <> '{}' loop
        _all := _all || card_ids;
        card_ids := array(
            select f.derived_id from memdb.cards c,
            lateral (
                select f.derived_id from memdb.derivations f
                where f.scope = _with_derived.scope and f.fact = c.fact and f.source_id = c.id offset 0
            ) f
            where c.scope = _with_derived.scope and c.id = any (card_ids)
            except select unnest(_all)
        );
    end loop;
    return _all;
end
$$;
