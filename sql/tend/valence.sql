-- What the scope's last 2,000 outcomes say of each point: a card, a unit vector, or both. An outcome's weight grows
-- from nothing at outcome_similarity to 1 at the point itself. A point with none near it has no row.
create or replace function memdb._valences(visibility memdb._visibility, card_ids bigint[], units halfvec[], settings jsonb)
returns table (place integer, valence double precision, confidence double precision)
language plpgsql stable as $$
declare
    _reach constant double precision := settings ->> 'outcome_similarity';
begin
    return query
    with outcomes as materialized (
        select o.card_id, memdb._rounded(o.reward) as reward, memdb._unit_of(visibility, o.card_id) as unit from memdb.outcomes o
        where o.scope = visibility.scope and o.id <= visibility.max_event_id and o.at <= visibility.as_of
        order by o.id desc limit 2000
    )
    select p.ordinality::integer, memdb._rounded(sum(weight * o.reward) / (sum(weight) + 0.05)),
           memdb._rounded(sum(weight) / (sum(weight) + 0.25))
    from unnest(card_ids, units) with ordinality p (card_id, unit), outcomes o,
    lateral (select case when o.card_id = p.card_id then 1 else -(o.unit <#> p.unit) end offset 0) s (similarity),
    lateral (select ((least(similarity, 1) - _reach) / (1 - _reach)) ^ 2) w (weight)
    where similarity > _reach
    group by p.ordinality;
end
$$;

create or replace function memdb._unit_of(visibility memdb._visibility, card_id bigint) returns halfvec
language plpgsql stable as $$
begin
    return (
        select v.embedding from memdb.vectors v
        where v.scope = visibility.scope and v.card_id = _unit_of.card_id and v.known_from <= visibility.max_event_id
    );
end
$$;

create or replace function memdb.valence(
    scope text, embedding real[] default null, card_id bigint default null,
    as_of timestamptz default null, max_event_id bigint default null, embedder text default null,
    out valence double precision, out confidence double precision
)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, as_of, max_event_id);
    _unit halfvec := memdb._unit_vector(embedding);
begin
    if (card_id is null) = (embedding is null) then
        raise exception 'valence is of either a card_id or an embedding' using errcode = 'MD001', hint = 'Pass one of them.';
    elsif card_id is null then
        perform memdb._check_embedder(embedder, cardinality(embedding));
    else
        _unit := memdb._unit_of(_visibility, (memdb._intact_card(scope, card_id, _visibility.max_event_id)).id);
    end if;
    select coalesce(min(v.valence), 0), coalesce(min(v.confidence), 0) into valence, confidence
    from memdb._valences(_visibility, array[card_id], array[_unit], memdb._settings(scope, _visibility.max_event_id)) v;
end
$$;

comment on function memdb.valence is
    'How things near a card or a vector have turned out, from -1 to 1, and how sure that is, from 0 to 1.';
