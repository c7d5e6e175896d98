-- What an import looks up before it writes.

-- For each idempotency key in turn, the card that it wrote: nulls for a new key, and no text for an erased card.
create or replace function memdb._imported(scope text, idempotency_keys text[]) returns table (id bigint, text text)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    perform memdb._clock(scope, null, null);
    return query
    select r.event_id, (memdb._card(scope, r.event_id)).text
    from unnest(idempotency_keys) with ordinality given (key, place)
    left join lateral (
        select r.event_id from memdb.receipts r where r.scope = _imported.scope and r.key_hash = memdb._hash(given.key) limit 1
    ) r on true
    order by given.place;
end
$$;
