-- The nearest cards, and the nearest of those from the time that the question names.
create or replace function memdb._vector_channel(
    visibility memdb._visibility, unit halfvec, depth integer, exact_scan boolean, favoured tstzrange
) returns memdb._candidate[]
language plpgsql stable as $$
declare
    _nearest constant memdb._candidate[] := memdb._nearest(visibility, unit, depth, exact_scan);
begin
    if favoured is null then
        return _nearest;
    end if;
    visibility.since := greatest(visibility.since, lower(favoured));
    visibility.before := least(visibility.before, upper(favoured));
    return array(
        select row('vector', card_id, score, rank() over (order by score desc), null)::memdb._candidate
        from (select distinct card_id, score from unnest(_nearest || memdb._nearest(visibility, unit, 20, exact_scan))) pooled
        order by score desc, card_id desc
    );
end
$$;
