create or replace function memdb.forget(
    scope text, key text, at timestamptz default null, reason text default null, idempotency_key text default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _fact constant uuid := memdb._hash(key);
    _content constant jsonb := jsonb_build_array('forget', key, extract(epoch from at), reason);
    _id bigint := memdb._replay(scope, idempotency_key, _content);
    _scheduled bigint;
begin
    perform memdb._check_key(key);
    if _id is not null then
        return _id;
    end if;

    for _scheduled in
        select c.id from memdb.cards c
        where forget.at is null and c.scope = forget.scope and c.fact = _fact and c.valid_from > _now
          and not exists (
              select from memdb.tombstones t
              where t.scope = forget.scope and t.fact = _fact and t.card_id = c.id and t.at <= c.valid_from
          )
        order by c.valid_from, c.id
    loop
        perform memdb._append_tombstone(scope, _fact, _scheduled, key, _now, reason, _now);
    end loop;

    _id := memdb._append_tombstone(scope, _fact, null, key, coalesce(at, _now), reason, _now);
    perform memdb._keep_receipt(scope, idempotency_key, _content, _id);
    return _id;
end
$$;

comment on function memdb.forget is
    'Ends a fact from at on; nothing comes back. Without at, it also retracts scheduled versions. Returns the tombstone''s id.';
