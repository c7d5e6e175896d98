-- All that has been said of a fact's links by the visibility's clocks, removals included: with one other fact, or with any.
create or replace function memdb._link_records(visibility memdb._visibility, fact uuid, other uuid default null) returns memdb.links[]
language plpgsql stable as $$
declare
    _first constant uuid := coalesce(other, '00000000-0000-0000-0000-000000000000');
    _last constant uuid := coalesce(other, 'ffffffff-ffff-ffff-ffff-ffffffffffff');
begin
    return array(
        select row(l.*)::memdb.links from (
            select * from memdb.links l
            where l.scope = visibility.scope and l.fact = _link_records.fact and l.to_fact between _first and _last
            union all
            select * from memdb.links l
            where l.scope = visibility.scope and l.to_fact = _link_records.fact and l.fact between _first and _last
        ) l
        where l.id <= visibility.max_event_id and l.at <= visibility.as_of
    );
end
$$;

-- Of such records, the links that hold. Forgetting a fact ends its links, since a later card starts it anew.
create or replace function memdb._stated_links(visibility memdb._visibility, records memdb.links[]) returns setof memdb.links
language plpgsql stable as $$
declare
    _removals constant memdb.links[] := array(select r from unnest(records) r where r.weight is null);
begin
    return query
    select * from (
        select distinct on (l.fact, l.to_fact, l.type) * from unnest(records) l where l.weight is not null
        order by l.fact, l.to_fact, l.type, l.at desc, l.id desc
    ) l
    where not memdb._is_forgotten(visibility, l.card_id) and not memdb._is_forgotten(visibility, l.to_id) and not exists (
        select from unnest(_removals) r
        where (l.fact, l.to_fact) in ((r.fact, r.to_fact), (r.to_fact, r.fact))
          and coalesce(r.type, l.type) = l.type and (r.at, r.id) > (l.at, l.id)
    );
end
$$;

create or replace function memdb._is_forgotten(visibility memdb._visibility, card_id bigint) returns boolean
language plpgsql stable as $$
declare
    _card constant memdb.cards := memdb._existing_card(visibility.scope, card_id);
begin
    return exists (
        select from memdb.tombstones t
        where t.scope = visibility.scope and t.fact = _card.fact and t.card_id is null
          and t.id <= visibility.max_event_id and t.at <= visibility.as_of and (_card.valid_from, _card.id) < (t.at, t.id)
    );
end
$$;

create or replace function memdb._visible_version(visibility memdb._visibility, fact uuid) returns bigint
language plpgsql stable as $$
begin
    return (
        select s.card_id from memdb.spans s
        where s.scope = visibility.scope and s.fact = _visible_version.fact and s.known_until > visibility.max_event_id
          and memdb._span_is_visible(visibility, row(s.*))
        limit 1
    );
end
$$;

-- A visible card's links to other visible ones: those stated, its provenance, and up to three to the closest cards.
-- The last are worked out here, so that they cost a write nothing and can never be out of date.
create or replace function memdb._links_of(visibility memdb._visibility, card memdb.cards, types text[], closeness double precision)
returns table (type text, weight double precision, is_outgoing boolean, is_automatic boolean, card_id bigint)
language plpgsql stable as $$
declare
    _unit constant halfvec := memdb._unit_of(visibility, card.id);
    _derived_ids constant bigint[] := array(
        select d.derived_id from memdb.derivations d where d.scope = visibility.scope and d.fact = card.fact and d.source_id = card.id
    );
    _records constant memdb.links[] := memdb._link_records(visibility, card.fact);
    _stated_facts uuid[];
begin
    return query
    select * from (
        select l.type, l.weight, l.fact = card.fact, false,
               memdb._visible_version(visibility, case when l.fact = card.fact then l.to_fact else l.fact end)
        from memdb._stated_links(visibility, _records) l
        union all
        select 'derived_from', 1, id = any (card.sources), true, id from unnest(card.sources || _derived_ids) id
        where memdb._is_visible(visibility, id)
    ) l (type, weight, is_outgoing, is_automatic, card_id)
    where l.card_id is not null and (types is null or l.type = any (types));

    if _unit is not null and closeness < 1 and (types is null or 'related_to' = any (types)) then
        -- Whatever a user has said of a pair, a removal too, takes the place of an automatic link.
        _stated_facts := array(select unnest(array[l.fact, l.to_fact]) from unnest(_records) l);
        return query
        select 'related_to', least(n.score, 1), true, true, n.card_id
        from unnest(memdb._nearest(visibility, _unit, 20, false)) n, memdb._existing_card(visibility.scope, n.card_id) c
        where n.score >= closeness and c.id <> all (card.id || card.sources || _derived_ids) and c.fact <> all (_stated_facts)
          and (c.thread = card.thread) is not true
        order by n.score desc, n.card_id desc limit 3;
    end if;
end
$$;
