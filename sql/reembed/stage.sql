-- An id up to which every event is committed, and after which every writer knows of the change.
-- Scopes commit their ids in no common order, so only a moment without writers tells that none is missing.
create or replace function memdb._committed_event_id() returns bigint
language plpgsql set search_path from current as $$
begin
    perform memdb._hold_writers();
    return (select coalesce(max(e.id), 0) from memdb.events e where e.facts >= 0);  -- as in events_by_id
end
$$;

-- The cards that have no vector of the next model yet, oldest first, over all scopes.
create or replace function memdb._unstaged(max_event_id bigint default null, most bigint default null)
returns table (scope text, id bigint, text text)
language plpgsql stable set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _after constant bigint := (select n.staged_through from memdb.next_embedder n);
begin
    if _after is null then
        return;
    end if;
    return query
    select e.scope collate "default", e.id, c.text
    from memdb.events e
    cross join lateral (select c.text from memdb.cards c where c.scope = e.scope and c.id = e.id limit 1) c
    left join lateral (select v.card_id from memdb.next_vectors v where v.scope = e.scope and v.card_id = e.id limit 1) v on true
    where e.facts >= 0 and e.id > _after and e.id <= coalesce(max_event_id, 9223372036854775807)  -- as in events_by_id
      and c.text is not null and v.card_id is null
    order by e.id limit most;
end
$$;

-- Notes how far the staging has got, so that no later look starts from the beginning.
-- max_event_id comes from memdb._committed_event_id: no card can still appear below it.
create or replace function memdb._mark_staged(max_event_id bigint) returns void
language plpgsql set search_path from current as $$
begin
    update memdb.next_embedder n set staged_through = greatest(
        n.staged_through, coalesce((select u.id - 1 from memdb._unstaged(max_event_id, 1) u), max_event_id));
end
$$;

-- Stores vectors of the next model, from one flat array. From then on the scope's writers keep them in step.
create or replace function memdb._stage_vectors(scope text, card_ids bigint[], embeddings real[], embedder text)
returns void
language plpgsql set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _dimensions constant integer := cardinality(embeddings) / cardinality(card_ids);
    _is_large boolean;
    _card memdb._span_summary;
    _unit halfvec;
    _n integer;
begin
    perform memdb._lock(scope);
    perform memdb._check_next_embedder(embedder, _dimensions);
    _is_large := memdb._scope_is_large(scope);
    -- A card that was erased while the model ran has no span summary.
    foreach _card in array memdb._span_summaries(scope, card_ids) loop
        _n := array_position(card_ids, _card.card_id);
        _unit := memdb._unit_vector(embeddings[(_n - 1) * _dimensions + 1 : _n * _dimensions]);
        -- Known from the card's own event, so that every pin that sees the card sees its vector.
        insert into memdb.next_vectors
        values (scope, _card.card_id, _card.fact, _card.has_key, _card.is_live, _card.valid_from, _card.until,
                _card.ended_by, _card.card_id,
                case when _is_large then memdb._next_place(scope, _card.fact, _card.is_live, _unit) else 'waiting' end, _unit)
        on conflict do nothing;
    end loop;
end
$$;

-- What memdb._copy_span_summaries does for a card's vector, for its staged one.
create or replace function memdb._copy_span_summary_to_staged(scope text, card memdb._span_summary) returns void
language plpgsql as $$
begin
    update memdb.next_vectors v
    set is_live = card.is_live, until = card.until, ended_by = card.ended_by, place = case
        when v.is_live = card.is_live then v.place
        when memdb._scope_is_large(v.scope) then memdb._next_place(v.scope, card.fact, card.is_live, v.embedding)
        else 'waiting'
    end
    where v.scope = _copy_span_summary_to_staged.scope and v.card_id = card.card_id;
end
$$;

-- What memdb._erase does for cards' vectors, for their staged ones.
create or replace function memdb._erase_staged(scope text, card_ids bigint[]) returns void
language plpgsql as $$
declare
    _facts uuid[];
begin
    if not memdb._is_reembedding() then
        return;
    end if;
    with erased as (
        delete from memdb.next_vectors v where v.scope = _erase_staged.scope and v.card_id = any (card_ids) returning v.fact
    )
    select array_agg(distinct e.fact) into _facts from erased e;

    update memdb.next_vectors v set place = 'waiting'
    where v.scope = _erase_staged.scope and v.place = 'near' and v.card_id = any (array(
        select c.id from memdb.cards c where c.scope = _erase_staged.scope and c.fact = any (_facts)
    ));
end
$$;

-- The unfinished change, if there is one, in cards. They are everyone's, so a tenant is told nothing.
create or replace function memdb._reembedding() returns table (name text, dimensions integer, staged bigint, total bigint)
language plpgsql stable set search_path from current as $$
begin
    if memdb._is_reembedding() and has_table_privilege('memdb.next_embedder', 'select') then
        return query
        select n.name, n.dimensions, (select count(*) from memdb.next_vectors),
               (select count(*) from memdb.cards c where c.erased_by is null)
        from memdb.next_embedder n;
    end if;
end
$$;
