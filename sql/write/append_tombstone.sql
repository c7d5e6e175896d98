-- Appends a tombstone, for one card or (with no card_id) for the fact. The caller holds the lock.
create or replace function memdb._append_tombstone(
    scope text, fact uuid, card_id bigint, key text, at timestamptz, reason text, moment timestamptz
) returns bigint
language plpgsql as $$
declare
    _written constant record := memdb._write_tombstone(scope, fact, card_id, key, at, reason, moment);
begin
    perform memdb._copy_span_summaries(scope, _written.changed_ids);
    return _written.id;
end
$$;

-- Its entry in the journal. The caller passes changed_ids on to memdb._copy_span_summaries.
create or replace function memdb._write_tombstone(
    scope text, fact uuid, card_id bigint, key text, at timestamptz, reason text, moment timestamptz,
    out id bigint, out changed_ids bigint[]
)
language plpgsql as $$
begin
    perform memdb._check_time('at', at), memdb._check_text('reason', nullif(reason, ''), 10000);
    perform memdb._end_derived(scope, fact, card_id, at, moment);
    id := memdb._append_event(scope, case when card_id is null then 'forget' else 'retract' end, moment);
    insert into memdb.tombstones values (scope, id, card_id, key, at, moment, reason, fact);
    -- A card that is retracted before it begins changes nothing until then.
    changed_ids := memdb._update_spans(scope, fact, greatest(at, (memdb._card(scope, card_id)).valid_from), id);
end
$$;
