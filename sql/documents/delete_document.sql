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
    perform memdb._forget_passages(scope, memdb._keys_to_forget(scope, source, '{}', _now), _now, reason, _now);
    return _passages;
end
$$;

comment on function memdb.delete_document is
    'Forgets a document''s passages, and returns how many. Reads of the past still show it.';

-- As memdb.forget for each key, but a block of postings is written once for all of them.
create or replace function memdb._forget_passages(scope text, keys text[], at timestamptz, reason text, moment timestamptz)
returns void
language plpgsql as $$
declare
    _changed_ids constant bigint[] := array(
        select unnest(t.changed_ids)
        from unnest(keys) key, memdb._write_tombstone(scope, memdb._hash(key), null, key, at, reason, moment) t
    );
begin
    perform memdb._copy_span_summaries(scope, _changed_ids, places => memdb._is_short_document(cardinality(keys)));
end
$$;

-- The vectors of a longer one wait outside the HNSW indexes, or placing them would hold the lock for too long.
create or replace function memdb._is_short_document(passages integer) returns boolean
language sql immutable as $$
    select passages < 100
$$;
