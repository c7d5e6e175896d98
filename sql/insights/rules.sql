-- What holds for insights, and not for other derived cards. sql/provenance has the rules that they all share.

-- The kind alone is not enough: anyone may write a card of that kind, with nothing behind it.
create or replace function memdb._is_insight(kind text, sources bigint[]) returns boolean
language sql immutable as $$
    select kind = 'insight' and sources <> '{}'
$$;

-- An insight sums up cards that hold, so it cannot begin before one of them.
create or replace function memdb._check_insight(insight memdb.card) returns void
language plpgsql stable as $$
begin
    perform memdb._refuse_source(insight, source_id, insight.valid_from) from unnest(insight.sources) source_id
    where (memdb._existing_card(insight.scope, source_id)).valid_from > insight.valid_from;
end
$$;

-- When an insight ends with a source, the versions that it superseded are retracted too, or they would hold again.
-- It does nothing for another card.
create or replace function memdb._before_insight_ends(scope text, card memdb.cards, at timestamptz, moment timestamptz)
returns void
language plpgsql as $$
declare
    _end constant timestamptz := greatest(at, card.valid_from);
    _card_id bigint;
begin
    -- One that ends before it has begun superseded nothing.
    if not memdb._is_insight(card.kind, card.sources) or card.valid_from > greatest(at, moment) then
        return;
    end if;
    for _card_id in
        select c.id from memdb.cards c
        where c.scope = _before_insight_ends.scope and c.fact = card.fact and c.erased_by is null
          and (c.valid_from, c.id) < (card.valid_from, card.id)
          and not memdb._is_retracted(_before_insight_ends.scope, c.fact, c.id, _end)
        order by c.valid_from, c.id
    loop
        perform memdb._append_tombstone(scope, card.fact, _card_id, card.key, _end, 'an insight superseded it', moment);
    end loop;
end
$$;
