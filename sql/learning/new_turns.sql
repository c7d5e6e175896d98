-- Applications send a whole history again and again, and may trim its start or edit its end. These are the positions of
-- the drafts, a JSON array of cards, that the thread does not hold yet.
create or replace function memdb._new_turns(scope text, thread text, drafts jsonb) returns integer[]
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _given uuid[];
    _times timestamptz[];
    _stored uuid[];
    _last_person integer;
    _new integer[] := '{}';
    _next integer := 1;
    _matched integer := 0;  -- the stored turn that the drafts so far have reached
    _run record;
begin
    perform memdb._authorize(scope, 'write');
    select array_agg(memdb._hash(d.text) order by d.n), array_agg(d.valid_from order by d.n) into _given, _times
    from rows from (jsonb_to_recordset(drafts) as (text text, valid_from timestamptz)) with ordinality d (text, valid_from, n);
    select array_agg(memdb._hash(t.text) order by t.n), max(t.n) filter (where memdb._teaches(t.speaker)) into _stored, _last_person
    from (
        select c.text, memdb._speaker(c) as speaker, row_number() over (order by c.id) as n
        from (
            select distinct s.valid_from, s.card_id from memdb.spans s
            where array_position(_times, null) is not null and s.scope = _new_turns.scope and s.thread = _new_turns.thread
            order by s.valid_from desc, s.card_id desc limit 2 * cardinality(_given) + 200
        ) s, memdb._card(_new_turns.scope, s.card_id) c
    ) t;

    while _next <= coalesce(cardinality(_given), 0) loop
        if memdb._was_erased(scope, thread, drafts -> (_next - 1) ->> 'text') then
            null;
        elsif _times[_next] is not null then
            -- With its time, a turn is known by itself. People can say "ok" twice in a second.
            if (select count(distinct s.card_id) from memdb.spans s
                where s.scope = _new_turns.scope and s.thread = _new_turns.thread and s.valid_from = _times[_next]
                  and memdb._hash((memdb._card(_new_turns.scope, s.card_id)).text) = _given[_next])
                < (select count(*) from unnest(array_positions(_given, _given[_next])) n where n <= _next and _times[n] = _times[_next])
            then
                _new := _new || _next;
            end if;
        else
            select start, memdb._run_length(_given, _next, _stored, start) as length into _run
            from unnest(array_positions(_stored, _given[_next])) start
            where start > _matched order by 2 desc, 1 desc limit 1;
            -- One turn alone may be the same words said anew, unless it carries on a match, or nobody has spoken since.
            if _run.length > 1 or _new = '{}' and (_run.start >= coalesce(_last_person, 0) or _run.start = _matched + 1 and _matched > 0) then
                _matched := _run.start + _run.length - 1;
                _next := _next + _run.length - 1;
            else
                _new := _new || _next;
            end if;
        end if;
        _next := _next + 1;
    end loop;
    return _new;
end
$$;

create or replace function memdb._run_length(given uuid[], given_start integer, stored uuid[], stored_start integer) returns integer
language plpgsql immutable as $$
declare
    _length integer := 0;
begin
    while given[given_start + _length] = stored[stored_start + _length] loop
        _length := _length + 1;
    end loop;
    return _length;
end
$$;

-- A stored turn leaves a receipt, so that a history that is sent again does not bring it back after an erasure.
create or replace function memdb._turn_receipt(thread text, text text) returns uuid
language sql immutable as $$
    select memdb._hash(jsonb_build_array('turn', thread, text)::text)
$$;

create or replace function memdb._was_erased(scope text, thread text, text text) returns boolean
language plpgsql stable as $$
begin
    return exists (
        select from memdb.receipts r
        where r.scope = _was_erased.scope and r.key_hash = memdb._turn_receipt(thread, text) and r.content_hash is null
    );
end
$$;

-- Appends those of the drafts that are new, and returns their cards. The embeddings belong to the positions in embedded.
create or replace function memdb._store_turns(
    scope text, thread text, drafts jsonb, embedded integer[], embeddings vector[], embedder text
) returns jsonb
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _new integer[];
    _card memdb.card;
    _written record;
    _cards memdb.card[] := '{}';
begin
    perform memdb._lock(scope);
    _new := memdb._new_turns(scope, thread, drafts);
    for _written in
        select * from memdb._client_write(
            scope, (select coalesce(jsonb_agg(drafts -> (n - 1) order by n), '[]') from unnest(_new) n)::text,
            array(select embeddings[array_position(embedded, n)]::vector from unnest(_new) n order by n), jsonb_build_object('embedder', embedder)
        ) w where w.outcome <> 'unchanged'
    loop
        _card := _written.card;
        _cards := _cards || _card;
        insert into memdb.receipts values (scope, memdb._turn_receipt(thread, _card.text), memdb._hash('turn'), _card.id)
        on conflict on constraint receipts_pkey do update set event_id = excluded.event_id;
    end loop;
    return to_jsonb(_cards);
end
$$;
