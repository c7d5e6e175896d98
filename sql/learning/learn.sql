-- Checks and writes what an extractor proposes, and records the turns as read: all of it, or none.
-- Returns {"written": [cards], "dropped": [[position, reason]]}. Turns that another learner has read since are passed over.
create or replace function memdb._learn(
    scope text, card_ids bigint[], proposals jsonb, embeddings vector[], embedder text, extractor text, again boolean, speakers text[]
) returns jsonb
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _visibility constant memdb._visibility := memdb._visibility_for(scope, null, null);
    _unread bigint[];
    _proposal record;
    _added record;
    _facts jsonb := '{}';  -- for each turn's id, the ids of the facts that it states
    _written bigint[] := '{}';
    _units halfvec[] := '{}';
    _changed_ids bigint[] := '{}';
    _dropped jsonb := '[]';
begin
    perform memdb._check_text('extractor', extractor, 200), memdb._check_ids('turns', card_ids, 1000);
    _unread := array(
        select c.id from unnest(card_ids) card_id, memdb._card(scope, card_id) c
        where memdb._speaker(c) is not null and memdb._will_hold(_visibility, c)
          and memdb._is_unread(_learn.scope, c.id, case when again then extractor end)
    );
    if again then
        perform memdb._take_back_facts_of(scope, _unread, _now);
    end if;
    if embeddings[1] is not null then
        perform memdb._adopt_embedder(embedder, vector_dims(embeddings[1]::vector));
    end if;

    for _proposal in
        select p.value as fact, p.ordinality as n, (p.value ->> 'source')::bigint as source,
               memdb._card(scope, (p.value ->> 'source')::bigint) as turn
        from jsonb_array_elements(proposals) with ordinality p
        order by (memdb._card(scope, (p.value ->> 'source')::bigint)).valid_from, 3, 2
    loop
        continue when _proposal.source = any (card_ids) and _proposal.source <> all (_unread);
        begin
            if (_proposal.source = any (card_ids)) is not true then
                raise exception 'the source is not one of the lesson''s turns' using errcode = 'MD001';
            end if;
            _added := memdb._add_fact(memdb._checked_fact(_proposal.turn, _proposal.fact, extractor, speakers), _now);
        exception when sqlstate 'MD001' or sqlstate 'MD003' or data_exception then
            _dropped := _dropped || jsonb_build_array(jsonb_build_array(_proposal.n, sqlerrm));
            continue;
        end;
        _facts[_proposal.source::text] := coalesce(_facts -> _proposal.source::text, '[]') || to_jsonb(_added.fact_id);
        if _added.is_new then
            _written := _written || _added.fact_id;
            _units := array_append(_units, memdb._unit_vector(embeddings[_proposal.n]::vector::real[]));
        end if;
        if _added.restated_id is not null then
            _written := _written || _added.restated_id;
            _units := array_append(_units, coalesce(
                _units[array_position(_written, _added.superseded_id)], memdb._unit_of(_visibility, _added.superseded_id)));
        end if;
        _changed_ids := _changed_ids || _added.changed_ids;
    end loop;

    if _written <> '{}' then
        perform memdb._derive(scope, _written, _units, _changed_ids);
    end if;
    if _unread <> '{}' then
        perform memdb._append_reading(scope, extractor, _unread, _facts, _now);
    end if;
    return jsonb_build_object('written', array(select memdb._card(scope, id) from unnest(_written) id), 'dropped', _dropped);
end
$$;

create or replace function memdb._append_reading(scope text, extractor text, card_ids bigint[], facts jsonb, moment timestamptz)
returns bigint
language plpgsql as $$
declare
    _id constant bigint := memdb._append_event(scope, 'learn', moment);
begin
    insert into memdb.readings
    select scope, t.card_id, _id, extractor, array(select distinct f::bigint from jsonb_array_elements_text(facts -> t.card_id::text) f order by 1)
    from (select distinct unnest(card_ids)) t (card_id);
    return _id;
end
$$;

-- Before turns are read anew: strikes what they taught from all time.
create or replace function memdb._take_back_facts_of(scope text, card_ids bigint[], moment timestamptz) returns void
language plpgsql as $$
declare
    _fact memdb.cards;
begin
    for _fact in
        select c.* from unnest(memdb._with_derived(scope, card_ids)) derived_id, memdb._existing_card(_take_back_facts_of.scope, derived_id) c
        where memdb._is_learned(c.key) and c.sources && card_ids and not memdb._is_retracted(_take_back_facts_of.scope, c.fact, c.id, c.valid_from)
        order by c.id
    loop
        perform memdb._append_tombstone(scope, _fact.fact, _fact.id, _fact.key, _fact.valid_from, memdb._read_anew(), moment);
    end loop;
end
$$;
