create or replace function memdb._half_life(settings jsonb) returns double precision
language sql immutable as $$
    select 86400 * (settings ->> 'half_life_days')::float  -- in seconds
$$;

-- How many half-lives a card has aged. In steps of a hundredth, so that two reads in a row agree.
create or replace function memdb._half_lives(age interval, metadata jsonb, half_life double precision)
returns double precision
language sql immutable as $$
    select floor(100 * greatest(date_part('epoch', age), 0) * coalesce(round((metadata -> 'decay_rate')::numeric, 9)::float, 1)
        / half_life) / 100
$$;

-- Importance, halved for each half-life, and at most tripled by use.
create or replace function memdb._strength(importance double precision, half_lives double precision, uses bigint)
returns double precision
language sql immutable as $$
    select greatest(0.05, greatest(importance, 1e-9) * 0.5::float ^ least(half_lives, 20) * (1 + 2 * uses / (uses + 3::float)))
$$;

-- The status of cards, in the order given. It reads only a fact's last 30 records of use, past which little is gained.
-- A writer's numbers are rounded, since a product that underflows is an error.
create or replace function memdb._statuses(visibility memdb._visibility, card_ids bigint[], settings jsonb) returns memdb.status[]
language plpgsql stable as $$
declare
    _half_life constant double precision := memdb._half_life(settings);
    _has_insights constant boolean := memdb._has_insights(visibility);
begin
    return array(
        select row(
            c.id, s.state,
            memdb._strength(
                memdb._rounded(c.importance) * case s.state when 'working' then 1 when 'consolidated' then 0.2 else 0::float end,
                memdb._half_lives(visibility.as_of - greatest(c.valid_from, u.last_at), c.metadata, _half_life), u.times),
            u.times, u.last_at, i.id
        )::memdb.status
        from unnest(card_ids) with ordinality wanted (id, place)
        cross join lateral (select * from memdb.cards c where c.scope = visibility.scope and c.id = wanted.id limit 1) c
        cross join lateral (
            select coalesce(sum(u.times), 0) as times, max(u.at) as last_at from (
                select u.times, u.at from memdb.uses u
                where u.scope = visibility.scope and u.fact = c.fact and u.at <= visibility.as_of and u.id <= visibility.max_event_id
                order by u.at desc, u.id desc limit 30
            ) u
        ) u
        cross join lateral (select case when _has_insights then memdb._insight_of(visibility, c.fact, c.id) end offset 0) i (id)
        cross join lateral (
            select case
                when i.id is null then 'working'
                when date_part('epoch', visibility.as_of - greatest(memdb._held_since(visibility, i.id), u.last_at)) < _half_life then 'consolidated'
                else 'archived'
            end offset 0
        ) s (state)
        order by wanted.place
    );
end
$$;

-- The newest insight that holds and has this card among its sources.
create or replace function memdb._insight_of(visibility memdb._visibility, fact uuid, card_id bigint) returns bigint
language plpgsql stable as $$
begin
    return (
        select f.derived_id from memdb.derivations f
        where f.scope = visibility.scope and f.fact = _insight_of.fact and f.source_id = card_id
          and memdb._held_since(visibility, f.derived_id) is not null
          and (memdb._card(visibility.scope, f.derived_id)).kind = 'insight'
        order by f.derived_id desc limit 1
    );
end
$$;

-- A card's valid_from if it holds at the visibility's clocks, whatever its filters.
create or replace function memdb._held_since(visibility memdb._visibility, card_id bigint) returns timestamptz
language plpgsql stable as $$
begin
    return (
        select s.valid_from from memdb.spans s
        where s.scope = visibility.scope and s.card_id = _held_since.card_id and tstzrange(s.since, s.until) @> visibility.as_of
          and int8range(s.known_from, s.known_until) @> visibility.max_event_id
    );
end
$$;
