-- Appends a tombstone, for one card or (with no card_id) for the fact. The caller holds the lock.
create or replace function memdb._append_tombstone(
    scope text, fact uuid, card_id bigint, key text, at timestamptz, reason text, moment timestamptz
) returns bigint
language plpgsql as $$
declare
    _id bigint;
begin
    perform memdb._check_time('at', at), memdb._check_text('reason', nullif(reason, ''), 10000);
    perform memdb._end_derived(scope, fact, card_id, at, moment);
    _id := memdb._append_event(scope, case when card_id is null then 'forget' else 'retract' end, moment);
    insert into memdb.tombstones values (scope, _id, card_id, key, at, moment, reason, fact);
    -- A card that is retracted before it begins changes nothing until then.
    perform memdb._copy_span_summaries(scope, memdb._update_spans(scope, fact, greatest(at, (memdb._card(scope, card_id)).valid_from), _id));
    return _id;
end
$$;
