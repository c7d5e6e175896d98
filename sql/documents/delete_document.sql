create or replace function memdb.delete_document(scope text, source text, reason text default null) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _passages constant bigint := (select count(*) from memdb._passages(scope, source, _now));
begin
    if _passages = 0 then
        perform memdb._refuse_unknown_document(scope, source);
    end if;
    perform memdb.forget(scope, key, at => _now, reason => reason) from unnest(memdb._keys_to_forget(scope, source, '{}', _now)) key;
    return _passages;
end
$$;

comment on function memdb.delete_document is
    'Forgets a document''s passages, and returns how many. Reads of the past still show it.';
