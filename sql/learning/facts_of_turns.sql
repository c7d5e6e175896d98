-- For search: the facts that these turns stated or repeated, each with the version of it that is visible, if any is.
create or replace function memdb._facts_of_turns(visibility memdb._visibility, turn_ids bigint[])
returns table (turn_id bigint, fact_id bigint, version_id bigint)
language plpgsql stable rows 20 as $$
begin
    return query
    select t.id, f.id, memdb._visible_version(visibility, f.fact)
    from unnest(turn_ids) t (id),
    lateral (
        select r.fact_ids from memdb.readings r
        where r.scope = visibility.scope and r.card_id = t.id and r.id <= visibility.max_event_id order by r.id desc limit 1
    ) r,
    unnest(r.fact_ids) stated (id),
    lateral (
        select c.id, c.fact from memdb.cards c
        where c.scope = visibility.scope and c.id = stated.id and c.valid_until is distinct from c.valid_from limit 1
    ) f;
end
$$;

-- The turn that ended a fact, if one has by the visibility's clocks.
create or replace function memdb._ending_turn(visibility memdb._visibility, fact_id bigint) returns bigint
language plpgsql stable as $$
declare
    _fact constant uuid := (memdb._existing_card(visibility.scope, fact_id)).fact;
begin
    return (
        select case when c.valid_until = c.valid_from then c.sources[1] end from memdb.cards c
        where c.scope = visibility.scope and c.fact = _fact and c.id <= visibility.max_event_id and c.valid_from <= visibility.as_of
        order by c.valid_from desc, c.id desc limit 1
    );
end
$$;
