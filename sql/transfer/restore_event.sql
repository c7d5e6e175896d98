-- Appends what a line of an export says, unless it is a card, and returns the event's id. The caller holds the lock.
create or replace function memdb._restore_event(scope text, line jsonb, new_ids jsonb, moment timestamptz) returns bigint
language plpgsql as $$
declare
    _type constant text := line ->> 'event';
    _details constant jsonb := line -> 'details';
    _key constant text := line ->> 'key';
    _fact constant uuid := coalesce(memdb._hash(_key), (line ->> 'key_hash')::uuid);
    _at constant timestamptz := coalesce((line ->> 'at')::timestamptz, moment);
    _card memdb.cards;
begin
    if _type in ('retract', 'link', 'unlink', 'feedback') then
        _card := memdb._existing_card(scope, memdb._new_id(new_ids, line ->> 'card_id'));
    end if;
    case _type
    when 'erased' then
        return memdb._append_stub(
            scope, _fact, (line ->> 'valid_from')::timestamptz, (line ->> 'valid_until')::timestamptz, moment);
    when 'retract' then
        return memdb._append_tombstone(
            scope, _card.fact, _card.id, case when _fact = _card.fact then _key end, _at, line ->> 'reason', moment);
    when 'forget' then
        perform memdb._check_key(coalesce(_key, _fact::text));
        return memdb._append_tombstone(scope, _fact, null, _key, _at, line ->> 'reason', moment);
    when 'link', 'unlink' then
        return memdb._append_link(
            scope, _card.id, memdb._new_id(new_ids, _details ->> 'to_id'), _details ->> 'type',
            (_details ->> 'weight')::float, _at, moment);
    when 'use' then
        return memdb.reinforce(scope, memdb._new_ids(new_ids, _details -> 'card_ids'), _at);
    when 'feedback' then
        return memdb.feedback(scope, (_details ->> 'reward')::float, _card.id, at => _at);
    when 'learn' then
        return memdb._append_reading(scope, _details ->> 'extractor', memdb._new_ids(new_ids, _details -> 'card_ids'), (
            select jsonb_object_agg(memdb._new_id(new_ids, f.key), memdb._new_ids(new_ids, f.value)) from jsonb_each(_details -> 'facts') f
        ), moment);
    when 'configure' then
        -- The line has all that differs from the defaults, so the rest goes back to them.
        return memdb.configure(
            scope, (select jsonb_object_agg(name, 'null'::jsonb) from memdb._known_settings()) || (_details -> 'settings'));
    when 'calibrate' then
        return memdb.set_threshold(scope, (_details ->> 'threshold')::float, _details ->> 'embedder');
    else
        raise exception 'there is no event of the type %', quote_nullable(_type)
            using errcode = 'MD001', hint = 'Import the export as it was written, with a memdb at least as new.';
    end case;
end
$$;

-- A card that is erased from the start. It keeps its place in the rule, and so goes on hiding earlier versions.
create or replace function memdb._append_stub(
    scope text, fact uuid, valid_from timestamptz, valid_until timestamptz, moment timestamptz
) returns bigint
language plpgsql as $$
declare
    _is_new constant boolean := not exists (
        select from memdb.cards c where c.scope = _append_stub.scope and c.fact = _append_stub.fact
    );
    _id bigint;
begin
    valid_from := coalesce(valid_from, moment);
    perform memdb._check_time('valid_from', valid_from), memdb._check_time('valid_until', valid_until);
    perform memdb._end_derived(scope, fact, null, valid_from, moment);
    _id := memdb._append_event(scope, 'card', moment, _is_new);
    insert into memdb.cards (scope, id, valid_from, valid_until, recorded_at, fact, erased_by)
    values (scope, _id, valid_from, valid_until, moment, coalesce(fact, lpad(to_hex(_id), 32, '0')::uuid),
            memdb._append_event(scope, 'erase', moment));
    if fact is not null then
        perform memdb._copy_span_summaries(scope, memdb._update_spans(scope, fact, valid_from, _id));
    end if;
    return _id;
end
$$;
