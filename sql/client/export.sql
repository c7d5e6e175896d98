-- A page of the journal as the lines of an export, which docs/files.md describes. They are made here and read by
-- memdb._client_restore, so no number is rounded on the way. An event that a copy has no use for has a null line.
create or replace function memdb._client_export(scope text, after bigint, max_event_id bigint, max_events integer, vectors boolean)
returns table (id bigint, line text)
language plpgsql stable security definer set search_path from current set timezone = 'UTC' set extra_float_digits = 1
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
    _embedder constant text := (select e.name from memdb.embedder e);
begin
    return query
    select entry.id, case when stub.id is not null or e.type not in ('embed', 'erase') then (
        select '{' || string_agg(format('"%s": %s', member.key, member.value), ', ' order by member.ordinality) || '}'
        from json_each(json_build_object(
            'event', coalesce(e.type, 'erased'), 'id', entry.id, 'recorded_at', entry.recorded_at,
            'key', e.key, 'key_hash', coalesce(nullif(stub.fact, lpad(to_hex(stub.id), 32, '0')::uuid), nameless.fact),
            'text', e.text, 'value', e.value,
            'valid_from', coalesce(e.valid_from, stub.valid_from), 'valid_until', coalesce(e.valid_until, stub.valid_until),
            'kind', e.kind, 'tags', e.tags, 'metadata', e.metadata, 'importance', e.importance, 'thread', e.thread,
            'sources', e.sources, 'card_id', e.card_id, 'at', e.at, 'reason', e.reason, 'details', e.details,
            'receipts', (
                select jsonb_object_agg(r.key_hash, r.content_hash) from memdb.receipts r
                where r.scope = _client_export.scope and r.event_id = entry.id
            ),
            'embedder', case when v.embedding is not null then _embedder end, 'embedding', v.embedding::text::json
        )) with ordinality member
        where member.value::text <> 'null' or member.key = 'value' and e.value is not null
    ) end
    from (
        select * from memdb.events page
        where page.scope = _client_export.scope and page.id > after and page.id <= _head order by page.id limit max_events
    ) entry
    left join lateral (select * from memdb._events(_client_export.scope) e where e.id = entry.id limit 1) e on true
    left join lateral (
        select * from memdb.cards c where c.scope = _client_export.scope and c.id = entry.id and c.text is null limit 1
    ) stub on true
    -- An erasure may have taken the key of a forgotten fact, which stays ended all the same.
    left join lateral (
        select t.fact from memdb.tombstones t
        where e.type = 'forget' and e.key is null and t.scope = _client_export.scope and t.id = entry.id limit 1
    ) nameless on true
    left join lateral (
        select v.embedding from memdb.vectors v
        where _client_export.vectors and v.scope = _client_export.scope and v.card_id = entry.id and v.known_from <= _head limit 1
    ) v on true
    order by entry.id;
end
$$;
