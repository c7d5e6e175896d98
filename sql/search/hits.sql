-- Ranked cards as hits, in the same order. A score is 1 for the best, and never rises along the list.
create or replace function memdb._hits(visibility memdb._visibility, shortlist memdb._ranked[]) returns memdb.hit[]
language plpgsql stable as $$
declare
    _half_life constant double precision := memdb._half_life(memdb._default_settings());
    _best constant double precision := shortlist[1].merit;
begin
    return array(
        select row(
            c.id, c.scope, c.key, c.text, c.value, c.valid_from, c.valid_until, c.recorded_at,
            c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources,
            memdb._rounded(exp(greatest(r.least_merit - _best, -75) / 5)),  -- score
            r.vector_rank, r.text_rank, r.substring_rank,
            case when r.similarity is not null then greatest(least(r.similarity, 1), -1) end, r.coverage, r.evidence,
            true,  -- is_current
            memdb._strength(c.importance, memdb._half_lives(visibility.as_of - c.valid_from, c.metadata, _half_life), 0),
            0, 0, null, null  -- valence and its confidence, outdated_by, is_unsure
        )::memdb.hit
        from (
            select r.card_id, r.vector_rank, r.text_rank, r.substring_rank, r.similarity, r.coverage, r.evidence, r.ordinality,
                   min(r.merit) over (order by r.ordinality rows unbounded preceding) as least_merit
            from unnest(shortlist) with ordinality r
        ) r,
        lateral (select * from memdb.cards c where c.scope = visibility.scope and c.id = r.card_id limit 1) c
        order by r.ordinality
    );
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
