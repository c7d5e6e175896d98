-- The nearest cards, scored by how far they stand out from the last of them: models differ in what a cosine means.
create or replace function memdb._vector_channel(
    lens memdb._lens, unit halfvec, depth integer, exact_scan boolean, favoured tstzrange
) returns memdb._candidate[]
language plpgsql stable as $$
declare
    _nearest constant memdb._candidate[] := memdb._nearest(lens, unit, depth, exact_scan);
    _floor constant double precision := _nearest[cardinality(_nearest)].score - 0.03;
    _timely memdb._candidate[];
begin
    if favoured is not null then
        lens.since := greatest(lens.since, lower(favoured));
        lens.before := least(lens.before, upper(favoured));
        _timely := memdb._nearest(lens, unit, depth, exact_scan);
    end if;
    return array(
        select row('vector', card_id, max(score))::memdb._candidate
        from (
            select n.card_id, n.score - _floor from unnest(_nearest) n
            union all
            select t.card_id, greatest(t.score - _floor, 0.01) * memdb._time_boost() from unnest(_timely) t
        ) scored (card_id, score)
        group by card_id
    );
end
$$;

-- How much more a match counts when it dates from the time that the question names.
create or replace function memdb._time_boost() returns double precision
language sql immutable as $$
    select 3::double precision
$$;
