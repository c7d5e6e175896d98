-- All that has been said of a fact's links by the lens's clocks, removals included.
create or replace function memdb._link_records(lens memdb._lens, fact uuid) returns memdb.links[]
language plpgsql stable as $$
begin
    return array(
        select row(l.*)::memdb.links from (
            select * from memdb.links l where l.scope = lens.scope and l.fact = _link_records.fact
            union all
            select * from memdb.links l where l.scope = lens.scope and l.to_fact = _link_records.fact
        ) l
        where l.id <= lens.max_event_id and l.at <= lens.as_of
    );
end
$$;

-- The stated links from and to a fact that hold. Forgetting a fact ends its links, since a later card starts it anew.
create or replace function memdb._stated_links(lens memdb._lens, fact uuid) returns setof memdb.links
language plpgsql stable as $$
declare
    _records constant memdb.links[] := memdb._link_records(lens, fact);
begin
    return query
    select * from unnest(_records) l
    where l.weight is not null
      and not exists (
          select from unnest(_records) later
          where least(later.fact, later.to_fact) = least(l.fact, l.to_fact)
            and greatest(later.fact, later.to_fact) = greatest(l.fact, l.to_fact)
            and (later.at, later.id) > (l.at, l.id) and coalesce(later.type, l.type) = l.type
            and (later.weight is null or later.fact = l.fact)
      )
      and not exists (
          select from unnest(array[l.card_id, l.to_id]) named (id) where memdb._is_forgotten(lens, named.id)
      );
end
$$;

create or replace function memdb._is_forgotten(lens memdb._lens, card_id bigint) returns boolean
language plpgsql stable as $$
declare
    _card constant memdb.cards := memdb._existing_card(lens.scope, card_id);
begin
    return exists (
        select from memdb.tombstones t
        where t.scope = lens.scope and t.fact = _card.fact and t.card_id is null
          and t.id <= lens.max_event_id and t.at <= lens.as_of and (_card.valid_from, _card.id) < (t.at, t.id)
    );
end
$$;

create or replace function memdb._visible_version(lens memdb._lens, fact uuid) returns bigint
language plpgsql stable as $$
begin
    return (
        select s.card_id from memdb.spans s
        where s.scope = lens.scope and s.fact = _visible_version.fact and s.known_until > lens.max_event_id
          and memdb._shows_span(lens, row(s.*))
        limit 1
    );
end
$$;

-- A visible card's links to other visible ones: those stated, its provenance, and up to three to the closest cards.
-- The last are worked out here, so that they cost a write nothing and can never be out of date.
create or replace function memdb._links_of(lens memdb._lens, card memdb.cards, types text[], closeness double precision)
returns table (type text, weight double precision, is_outgoing boolean, is_automatic boolean, card_id bigint)
language plpgsql stable as $$
declare
    _unit constant halfvec := memdb._unit_of(lens, card.id);
    _insight_ids constant bigint[] := array(
        select f.insight_id from memdb.folds f where f.scope = lens.scope and f.fact = card.fact and f.source_id = card.id
    );
    _settled uuid[];
begin
    return query
    select * from (
        select l.type, l.weight, l.fact = card.fact, false,
               memdb._visible_version(lens, case when l.fact = card.fact then l.to_fact else l.fact end)
        from memdb._stated_links(lens, card.fact) l
        union all
        select 'derived_from', 1, id = any (card.sources), true, id from unnest(card.sources || _insight_ids) id
        where memdb._is_visible(lens, id)
    ) l (type, weight, is_outgoing, is_automatic, card_id)
    where l.card_id is not null and (types is null or l.type = any (types));

    if _unit is not null and closeness < 1 and (types is null or 'related_to' = any (types)) then
        -- Whatever a user has said of a pair, a removal too, takes the place of a guess.
        _settled := array(select unnest(array[l.fact, l.to_fact]) from unnest(memdb._link_records(lens, card.fact)) l);
        return query
        select 'related_to', least(n.score, 1), true, true, n.card_id
        from unnest(memdb._nearest(lens, _unit, 20, false)) n, memdb._existing_card(lens.scope, n.card_id) c
        where n.score >= closeness and c.id <> all (card.id || card.sources || _insight_ids) and c.fact <> all (_settled)
          and (c.thread = card.thread) is not true
        order by n.score desc, n.card_id desc limit 3;
    end if;
end
$$;
