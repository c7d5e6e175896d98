create or replace function memdb.consolidate(
    scope text, card_ids bigint[] default null, goal bigint default null, summary text default null,
    embedding real[] default null, at timestamptz default null, max_event_id bigint default null, embedder text default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    -- A summary was written from what its author saw. If one of those cards has gone since, it has to be refused.
    _seen constant memdb._visibility := memdb._visibility_for(scope, at, max_event_id);
    _now constant timestamptz := memdb._lock(scope);
    _visibility constant memdb._visibility := memdb._visibility_for(scope, coalesce(at, _now), null);
    _goal_cards bigint[];
    _insight memdb.card;
begin
    if goal is not null then
        _goal_cards := memdb._goal_cards(case when summary is null then _visibility else _seen end, goal);
        card_ids := card_ids || _goal_cards;
    end if;
    perform memdb._check_ids('card_ids', card_ids, 1000);
    card_ids := array(select distinct id from unnest(card_ids) id order by id);

    foreach _insight in array memdb._insights_of(_visibility, card_ids) loop
        if _insight.sources = card_ids and _insight.text = coalesce(summary, _insight.text) then
            return _insight.id;
        elsif _insight.sources = card_ids or _goal_cards[1] = any (_insight.sources) then
            raise exception '% already folded into insight %', case when goal is null then 'these cards are' else 'the goal is' end,
                _insight.id using errcode = 'MD003', hint = 'Retract that insight first.';
        end if;
    end loop;
    return memdb._append_insight(scope, card_ids, summary, embedding, embedder, at, '{}');
end
$$;

comment on function memdb.consolidate is
    'Folds cards, or a goal and those that achieve it, into one insight, and returns its id. Retract it to undo that.';

-- The version of a goal that holds, and then the cards that achieve it.
create or replace function memdb._goal_cards(visibility memdb._visibility, goal bigint) returns bigint[]
language plpgsql stable as $$
declare
    _version_id constant bigint := memdb._visible_version(visibility, (memdb._existing_card(visibility.scope, goal)).fact);
    _card_ids bigint[];
begin
    if _version_id is null then
        raise exception 'goal % no longer holds', goal using errcode = 'MD003', hint = 'Remember it again, or name the cards.';
    end if;
    select array_agg(l.card_id) into _card_ids
    from memdb._links_of(visibility, memdb._existing_card(visibility.scope, _version_id), '{achieves}', 1) l where not l.is_outgoing;
    if _card_ids is null then
        raise exception 'no card achieves goal %', goal
            using errcode = 'MD001', hint = 'Link the cards to it with the type achieves.';
    end if;
    return _version_id || _card_ids;
end
$$;
