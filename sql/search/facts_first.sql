-- Puts a learned fact before the turn that it came from, and marks a turn whose fact has since changed or gone.
-- A turn may state several things, so only a fact that suits the question about as well as the turn counts.
create or replace function memdb._with_facts_first(visibility memdb._visibility, hits memdb.hit[]) returns memdb.hit[]
language plpgsql stable as $$
declare
    _ids constant bigint[] := array(select h.id from unnest(hits) h);
    _places double precision[] := array(select generate_series(1, cardinality(hits)));
    _turn record;
    _ahead integer;
begin
    visibility.is_filtered := false;  -- A fact that a filter hides still holds.
    visibility.since := null;
    visibility.before := null;
    for _turn in
        select t.place, bool_or(f.version_id = f.fact_id) as has_current, max(f.fact_id) as fact_id,
               max(f.version_id) filter (where f.version_id > 0 and v.is_later) as successor_id,
               (array_agg(v.place order by v.place) filter (where v.suits))[1] as best,
               (array_agg(v.is_later order by v.place) filter (where v.suits))[1] as best_is_later
        from memdb._facts_of_turns(visibility, array(select h.id from unnest(hits) h where h.thread is not null)) f,
        array_position(_ids, f.turn_id) t (place),
        lateral (
            select place, f.version_id <> f.fact_id and (memdb._card(visibility.scope, f.version_id)).valid_from > hits[t.place].valid_from,
                   coalesce(hits[place].similarity >= hits[t.place].similarity - 0.15, hits[place].coverage >= 0.5 * hits[t.place].coverage)
            from array_position(_ids, f.version_id) place
        ) v (place, is_later, suits)
        group by t.place order by t.place
    loop
        _ahead := _turn.best;
        if _turn.best_is_later then
            hits[_turn.place].outdated_by := _ids[_turn.best];
        elsif _turn.has_current is not true and _turn.best is null then
            hits[_turn.place].outdated_by := coalesce(_turn.successor_id, memdb._ending_turn(visibility, _turn.fact_id));
            hits[_turn.place].is_current := hits[_turn.place].is_current and hits[_turn.place].outdated_by is not null;
            _ahead := array_position(_ids, hits[_turn.place].outdated_by);
        end if;
        if _ahead is not null then
            _places[_ahead] := least(_places[_ahead], _turn.place - 0.5);
        end if;
        if _ids[_turn.place] = any (hits[_ahead].sources) then
            _places[_turn.place] := _turn.place + 6.25;  -- It adds little now, and makes room for other answers.
        end if;
    end loop;
    return memdb._in_places(hits, _places);
end
$$;
