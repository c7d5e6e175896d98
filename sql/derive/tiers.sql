-- Below this many facts an exact scan is as quick as HNSW, and writes need not pay for the graph.
create or replace function memdb._is_large(facts bigint) returns boolean
language sql immutable as $$
    select facts >= 2000
$$;

-- Where a card's vector belongs. Versions that are over stay out of the graph: they would use up its candidates.
create or replace function memdb._tier(scope text, card_id bigint, recorded_at timestamptz) returns text
language plpgsql stable as $$
begin
    return case
        when not exists (
            select from memdb.spans s
            where s.scope = _tier.scope and s.card_id = _tier.card_id
              and s.known_until = 9223372036854775807 and s.until > _tier.recorded_at
        ) then 'past'
        when (select memdb._is_large(e.facts) from memdb.events e where e.scope = _tier.scope order by e.id desc limit 1)
            then 'graph'
        else 'flat'
    end;
end
$$;

create or replace function memdb._retier(scope text, card_ids bigint[], recorded_at timestamptz) returns void
language plpgsql as $$
declare
    _card_id bigint;
    _tier text;
begin
    -- Without vectors, leave their table unlocked: the first writer of one has to index it.
    if cardinality(card_ids) > 0 and exists (select from memdb.embedder) then
        foreach _card_id in array card_ids loop
            _tier := memdb._tier(scope, _card_id, recorded_at);
            update memdb.vectors v set tier = _tier
            where v.scope = _retier.scope and v.card_id = _card_id and v.tier <> _tier;
        end loop;
    end if;
end
$$;

create or replace function memdb._store_vector(
    scope text, card_id bigint, unit halfvec, event_id bigint, recorded_at timestamptz
) returns void
language plpgsql as $$
declare
    _tier constant text := memdb._tier(scope, card_id, recorded_at);
begin
    insert into memdb.vectors values (scope, card_id, event_id, _tier, unit);
    -- A scope that has grown large moves into the graph a little with each write, so that no write stalls.
    if _tier = 'graph' then
        perform memdb._retier(scope, array(
            select v.card_id from memdb.vectors v where v.scope = _store_vector.scope and v.tier = 'flat' limit 2
        ), recorded_at);
    end if;
end
$$;
