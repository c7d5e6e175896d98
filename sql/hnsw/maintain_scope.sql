-- One step of a scope's upkeep, short enough not to hold up its writers. Returns how many vectors it moved.
create or replace function memdb._maintain_scope(scope text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _last_write timestamptz;
    _expired bigint[];
begin
    perform memdb._lock(scope);
    -- No write marks the moment when a card expires, or a scheduled version takes over.
    _last_write := (memdb._clock(scope, null, null)).recorded_at;
    _expired := array(
        select v.card_id from memdb.vectors v where v.scope = _maintain_scope.scope and v.is_live and v.until <= _last_write limit 200
    );
    perform memdb._copy_span_summaries(scope, _expired);
    return cardinality(_expired) + memdb._place_waiting_vectors(scope, 200, patient => false);
end
$$;
