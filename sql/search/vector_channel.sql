-- The nearest cards, scored by how far they stand out from the last of them: models differ in what a cosine means.
create or replace function memdb._vector_channel(
    visibility memdb._visibility, unit halfvec, depth integer, exact_scan boolean, favoured tstzrange
) returns memdb._candidate[]
language plpgsql stable as $$
declare
    _nearest constant memdb._candidate[] := memdb._nearest(visibility, unit, depth, exact_scan);
    _floor constant double precision := _nearest[cardinality(_nearest)].score - 0.03;
begin
    if favoured is null then
        return array(select row('vector', n.card_id, n.score - _floor)::memdb._candidate from unnest(_nearest) n);
    end if;
    visibility.since := greatest(visibility.since, lower(favoured));
    visibility.before := least(visibility.before, upper(favoured));
    return array(
        select row('vector', card_id, max(score))::memdb._candidate
        from (
            select n.card_id, n.score - _floor from unnest(_nearest) n
            union all
            select t.card_id, greatest(t.score - _floor, 0.01) * memdb._timeliness(coalesce(visibility.since, '-infinity'), favoured)
            from unnest(memdb._nearest(visibility, unit, depth, exact_scan)) t
        ) scored (card_id, score)
        group by card_id
    );
end
$$;
