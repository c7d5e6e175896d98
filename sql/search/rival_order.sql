-- Puts each hit before its rivals that are further from the time asked about, and marks what is outdated.
create or replace function memdb._with_rivals(
    visibility memdb._visibility, question memdb._question, hits memdb.hit[], examined memdb._examined[], wanted text,
    prefers_valence boolean
) returns memdb.hit[]
language plpgsql stable as $$
declare
    _pairs constant memdb._rival_pair[] := memdb._rivals(visibility, question, hits, examined, wanted is not distinct from 'latest');
    _places double precision[];
    _pair record;
begin
    if _pairs = '{}' or not exists (select from unnest(_pairs) p where p.odds > 0) then
        return hits;
    end if;
    for _pair in
        with pairs as materialized (
            select * from unnest(_pairs) r
            -- Ways that were tried are chosen by how they turned out, if the caller asks for that.
            where r.odds > 0 and (prefers_valence and hits[r.older].valence > hits[r.newer].valence) is not true
        ), preferred as materialized (
            select h.ordinality as place, row_number() over (order by
                case when wanted = 'previous' then h.ordinality not in (select p.older from pairs p) end,
                h.valid_from > visibility.earlier,
                not h.valid_from <@ coalesce(question.period, question.favoured),
                case when h.valid_from > visibility.earlier then h.valid_from end,
                h.valid_from desc, h.id desc
            ) as rank
            from unnest(hits[:16]) with ordinality h
        )
        select p.*, case when o.rank < n.rank then p.older else p.newer end as winner,
               case when o.rank < n.rank then p.newer else p.older end as loser
        from pairs p join preferred o on o.place = p.older join preferred n on n.place = p.newer
        -- The least preferred first, so that a place is handed along a chain of rivals.
        order by greatest(o.rank, n.rank) desc, hits[p.newer].valid_from, hits[p.newer].id
    loop
        _places := coalesce(_places, array(select generate_series(1, cardinality(hits))));
        _places[_pair.winner] := least(_places[_pair.winner], _places[_pair.loser] - 0.01);
        if _pair.outdates and not exists (
            select from unnest(hits[:16]) known
            where known.id = hits[_pair.older].outdated_by and (known.valid_from, known.id) > (hits[_pair.newer].valid_from, hits[_pair.newer].id)
        ) then
            hits[_pair.older].outdated_by := hits[_pair.newer].id;
        end if;
    end loop;
    return case when _places is null then hits else memdb._in_places(hits, _places) end;
end
$$;

-- For a question about the previous value: the version before each of the first hits that has a key, ahead of that hit.
create or replace function memdb._with_previous_versions(visibility memdb._visibility, hits memdb.hit[]) returns memdb.hit[]
language plpgsql stable as $$
declare
    _previous_id bigint;
    _found memdb._ranked;
    _previous memdb.hit;
begin
    for _n in reverse least(cardinality(hits), 3) .. 1 loop
        continue when hits[_n].key is null or hits[_n].kind = 'passage' or hits[_n].score < 0.25 * hits[1].score;
        select s.card_id into _previous_id from memdb.spans s
        where s.scope = visibility.scope and s.fact = (memdb._existing_card(visibility.scope, hits[_n].id)).fact
          and s.known_until > visibility.max_event_id and s.known_from <= visibility.max_event_id
          and s.until <= visibility.as_of and s.card_id <> hits[_n].id
          and (memdb._card(visibility.scope, s.card_id)).text <> hits[_n].text
          and memdb._span_is_visible(memdb._with_earlier(visibility, s.since), row(s.*))
        order by s.until desc limit 1;
        continue when _previous_id is null;
        _found.card_id := _previous_id;
        _found.merit := 0;
        _found.coverage := hits[_n].coverage;
        _found.evidence := hits[_n].evidence;
        _previous := (memdb._hits(visibility, array[_found]))[1];
        _previous.score := hits[_n].score;
        _previous.is_current := false;
        _previous.outdated_by := hits[_n].id;
        hits := hits[:_n - 1] || _previous || hits[_n:];
    end loop;
    return hits;
end
$$;
