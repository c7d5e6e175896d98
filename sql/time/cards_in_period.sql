-- The newest visible cards that are dated in the period, for a question that is only a time.
create or replace function memdb._cards_in_period(visibility memdb._visibility, period tstzrange, depth integer) returns bigint[]
language plpgsql stable as $$
declare
    _first constant timestamptz := greatest(lower(period), visibility.since, '-infinity');
    _last constant timestamptz := least(upper(period), visibility.before, visibility.as_of);
begin
    if period is null or isempty(period) then
        return '{}';
    end if;
    return array(
        select dated.id
        from (
            select c.id, c.valid_from from memdb.cards c
            where c.scope = visibility.scope and c.valid_from between _first and _last and isfinite(c.recorded_at)  -- as in cards_by_date
            order by c.valid_from desc, c.id desc offset 0  -- so that no card is looked at before its turn
        ) dated
        where period @> dated.valid_from and dated.id <= visibility.max_event_id and memdb._is_visible(visibility, dated.id)
        order by dated.valid_from desc, dated.id desc limit depth
    );
end
$$;

-- The same as a ranking, each card with the evidence of a full match. People tell of things a few days after they happen,
-- so the cards of those days follow, with too little evidence to answer by themselves.
create or replace function memdb._ranked_by_date(visibility memdb._visibility, question memdb._question, depth integer)
returns memdb._ranked[]
language plpgsql stable as $$
declare
    _within constant bigint[] := memdb._cards_in_period(visibility, question.period, depth);
begin
    return array(
        select row(card_id, -n / 10.0, null, null, null, null, 0, (n <= cardinality(_within))::integer, null)::memdb._ranked
        from unnest(_within || memdb._cards_in_period(visibility, question.favoured - question.period, depth)) with ordinality c (card_id, n)
        order by n limit depth
    );
end
$$;
