-- Replays a JSON array of an export's lines, each at most once, and answers with each one's outcome and id here.
-- new_ids maps the export's ids of earlier cards to this scope's. With an embedder, other models' vectors are left out.
create or replace function memdb._client_restore(scope text, lines text, new_ids jsonb, embedder text default null)
returns table (outcome text, id bigint)
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now timestamptz := memdb._lock(scope);
    _line jsonb;
    _type text;
    _once text;
    _appended record;
    _card_ids bigint[] := '{}';
    _units halfvec[] := '{}';
    _changed_ids bigint[] := '{}';
begin
    for _line in select jsonb_array_elements(lines::jsonb) loop
        _type := _line ->> 'event';
        -- An id and a time to the microsecond name an event, whichever export it comes in.
        _once := format('export:%s:%s', _line -> 'id', extract(epoch from (_line ->> 'recorded_at')::timestamptz));
        id := coalesce(memdb._replay(scope, _once, '[]'), (
            select e.id from memdb.events e
            where e.scope = _client_restore.scope and e.id = (_line ->> 'id')::bigint
              and e.recorded_at = (_line ->> 'recorded_at')::timestamptz
        ));

        if id is null then
            _now := greatest(_now, clock_timestamp(), (memdb._clock(scope, null, null)).recorded_at);
            outcome := _type;
            if _type = 'card' then
                _appended := memdb._append_card(memdb._restored_card(scope, _line, new_ids), _now);
                id := (_appended.card).id;
                _card_ids := _card_ids || id;
                _units := array_append(_units, memdb._restored_vector(_line, embedder));
                _changed_ids := _changed_ids || _appended.changed_ids;
            else
                id := memdb._restore_event(scope, _line, new_ids, _now);
            end if;
            perform memdb._keep_receipt(scope, _once, '[]', id);
        else
            outcome := case when memdb._follow_erasure(scope, _line, id) then 'erased' else 'unchanged' end;
        end if;

        -- With these, a retried write or a file imported again is still known after the move.
        if _line ? 'receipts' then
            insert into memdb.receipts
            select scope, r.key::uuid, case when outcome <> 'unchanged' then r.value::uuid end, id
            from jsonb_each_text(_line -> 'receipts') r
            on conflict do nothing;
        end if;
        if _type in ('card', 'erased') then
            new_ids[_line ->> 'id'] := to_jsonb(id);
        end if;
        return next;
    end loop;
    if _card_ids <> '{}' then
        perform memdb._defer(scope, _card_ids, _units, _changed_ids);
    end if;
end
$$;
