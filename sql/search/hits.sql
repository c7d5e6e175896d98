-- Ranked cards as hits, in the same order. A score is 1 for the best, and never rises along the list.
create or replace function memdb._hits(visibility memdb._visibility, shortlist memdb._ranked[]) returns memdb.hit[]
language plpgsql stable as $$
declare
    _half_life constant double precision := memdb._half_life(memdb._default_settings());
    _hits memdb.hit[] := '{}';
    _hit memdb.hit;
    _found record;
    _merit double precision;
begin
    for _found in
        select c.card, r.* from unnest(shortlist) with ordinality r,
        lateral (
            select row(
                c.id, c.scope, c.key, c.text, c.value, c.valid_from, c.valid_until, c.recorded_at,
                c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources
            )::memdb.card as card
            from memdb.cards c where c.scope = visibility.scope and c.id = r.card_id limit 1
        ) c
        order by r.ordinality
    loop
        _merit := least(_merit, _found.merit);
        _hit := _found.card;  -- A hit begins with a card's attributes, and the others start as null.
        _hit.score := memdb._rounded(exp(greatest(_merit - shortlist[1].merit, -75) / 5));
        _hit.vector_rank := _found.vector_rank;
        _hit.text_rank := _found.text_rank;
        _hit.substring_rank := _found.substring_rank;
        _hit.similarity := case when _found.similarity is not null then greatest(least(_found.similarity, 1), -1) end;
        _hit.coverage := _found.coverage;
        _hit.evidence := _found.evidence;
        _hit.is_current := true;
        _hit.strength := memdb._strength(_hit.importance, memdb._half_lives(visibility.as_of - _hit.valid_from, _hit.metadata, _half_life), 0);
        _hit.valence := 0;
        _hit.valence_confidence := 0;
        _hits := _hits || _hit;
    end loop;
    return _hits;
end
$$;

-- The hits in order of their new places. Scores stay with the places.
create or replace function memdb._in_places(hits memdb.hit[], places double precision[]) returns memdb.hit[]
language plpgsql immutable as $$
declare
    _ordered memdb.hit[] := '{}';
    _hit memdb.hit;
    _place integer;
begin
    foreach _place in array array(select n from generate_subscripts(places, 1) n order by places[n], n) loop
        _hit := hits[_place];
        _hit.score := hits[cardinality(_ordered) + 1].score;
        _ordered := _ordered || _hit;
    end loop;
    return _ordered;
end
$$;
