-- Whether a turn is still to be read: by anyone or, with again_by, by that extractor. A turn is never read again once
-- a person has taken back, forgotten or erased something that it said.
create or replace function memdb._is_unread(scope text, card_id bigint, again_by text) returns boolean
language plpgsql stable as $$
declare
    _last memdb.readings;
begin
    select * into _last from memdb.readings r
    where r.scope = _is_unread.scope and r.card_id = _is_unread.card_id order by r.id desc limit 1;
    return _last.id is null or coalesce(_last.extractor <> again_by, false) and not exists (
        select from unnest(_last.fact_ids) fact_id, memdb._existing_card(_is_unread.scope, fact_id) f
        where f.erased_by is not null or exists (
            select from memdb.tombstones t
            where t.scope = _is_unread.scope and t.fact = f.fact and (t.card_id = f.id or t.card_id is null and t.at >= f.valid_from)
              and t.reason is distinct from memdb._read_anew()
        )
    );
end
$$;

create or replace function memdb._read_anew() returns text
language sql immutable as $$
    select 'its turn was read anew'
$$;

-- The turns to read, of one thread or of all, in the order in which they were said.
create or replace function memdb._unread_turns(scope text, thread text, again_by text)
returns table (id bigint, in_thread text, length integer)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, null, null);
begin
    return query
    select c.id, c.thread, length(c.text)
    from (
        select s.card_id from memdb.spans s where s.scope = _unread_turns.scope and s.thread = _unread_turns.thread
        union
        select c.id from memdb.cards c
        where _unread_turns.thread is null and c.scope = _unread_turns.scope and (c.thread is not null or c.kind = 'message')
    ) t (card_id),
    lateral (
        select 1 where again_by is not null
           or not exists (select from memdb.readings r where r.scope = _unread_turns.scope and r.card_id = t.card_id offset 0)
        offset 0
    ) unread,
    memdb._card(_unread_turns.scope, t.card_id) c
    where memdb._speaker(c) is not null and memdb._is_unread(_unread_turns.scope, c.id, again_by) and memdb._will_hold(_visibility, c)
    order by c.valid_from, c.id;
end
$$;

-- A client's clock may be ahead of the server's, so a turn from the near future is read too.
create or replace function memdb._will_hold(visibility memdb._visibility, turn memdb.card) returns boolean
language plpgsql stable as $$
begin
    visibility.as_of := greatest(visibility.as_of, turn.valid_from);
    return memdb._is_visible(visibility, turn.id);
end
$$;

-- What an extractor is shown: the turns that are still unread, the four before them, and up to a hundred learned facts.
create or replace function memdb._lesson(scope text, card_ids bigint[], again_by text, speakers text[]) returns jsonb
language plpgsql stable security definer set search_path from current set timezone = 'UTC'
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, null, null);
    _turns constant memdb.card[] := array(
        select c from unnest(card_ids) card_id, memdb._card(scope, card_id) c
        where memdb._is_unread(_lesson.scope, c.id, again_by) and memdb._will_hold(_visibility, c) order by c.valid_from, c.id
    );
    _earlier constant memdb.card[] := array(
        select c from (
            select s.card_id from memdb.spans s
            where s.scope = _lesson.scope and s.thread = _turns[1].thread and (s.valid_from, s.card_id) < (_turns[1].valid_from, _turns[1].id)
              and memdb._span_is_visible(_visibility, row(s.*))
            order by s.valid_from desc, s.card_id desc limit 4
        ) s, memdb._card(scope, s.card_id) c
        where memdb._speaker(c) is not null
        order by c.valid_from, c.id
    );
begin
    return jsonb_build_object(
        'turns', _turns, 'earlier', _earlier, 'known', memdb._known_facts(_visibility, _turns),
        'timezone', memdb._settings(scope, _visibility.max_event_id) -> 'timezone',
        'said', (
            select jsonb_agg(jsonb_build_array(t.id, memdb._speaker(t), memdb._own_words(t), memdb._teaches(memdb._speaker(t), speakers)))
            from unnest(_earlier || _turns) t
        ));
end
$$;

-- Of each learned fact, the version that held when the turns began, else today's. Of too many, those most like the turns.
create or replace function memdb._known_facts(visibility memdb._visibility, turns memdb.card[]) returns memdb.card[]
language plpgsql stable as $$
declare
    _scope constant text := visibility.scope;
    _turn_ids constant bigint[] := array(select t.id from unnest(turns) t);
    _began constant timestamptz := turns[1].valid_from;
    _ids bigint[];
    _terms jsonb;
    _units halfvec[];
begin
    _ids := array(
        select distinct on (c.fact) c.id
        from (select distinct d.derived_id from memdb.derivations d where d.scope = _scope and _began is not null) d,
        lateral (
            select s.since <= _began and s.until > _began as held_then from memdb.spans s
            where s.scope = _scope and s.card_id = d.derived_id and int8range(s.known_from, s.known_until) @> visibility.max_event_id
              and (tstzrange(s.since, s.until) @> _began or tstzrange(s.since, s.until) @> visibility.as_of)
            offset 0
        ) s,
        lateral (select c.id, c.fact, c.key, c.sources from memdb.cards c where c.scope = _scope and c.id = d.derived_id limit 1) c
        -- One that was said in these very turns is being read anew.
        where memdb._is_learned(c.key) and not c.sources && _turn_ids
        order by c.fact, s.held_then desc
    );
    if cardinality(_ids) > 100 then
        _terms := memdb._word_set(memdb._term_array(memdb._normalize((select string_agg(left(t.text, 2000), ' ') from unnest(turns) t))));
        _units := array(select memdb._unit_of(visibility, id) from unnest(_turn_ids) id);
        _ids := array(
            select id from unnest(_ids) id
            left join lateral (select v.embedding from memdb.vectors v where v.scope = _scope and v.card_id = id limit 1) v on true
            left join lateral (select t.terms from memdb.texts t where t.scope = _scope and t.card_id = id limit 1) t on true
            order by coalesce((select max(-(v.embedding <#> _units[n])) from generate_subscripts(_units, 1) n), 0)
                + 0.3 * (select avg((_terms ? term)::integer::float) from unnest(t.terms) term) desc nulls last, id desc
            limit 100
        );
    end if;
    return array(select c from unnest(_ids) card_id, memdb._card(_scope, card_id) c order by c.id);
end
$$;
