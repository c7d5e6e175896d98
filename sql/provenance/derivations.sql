-- memdb.derivations has a row for each source of each derived card, so that a source leads to what was made of it.

-- The rows that the journal calls for, for these cards.
create or replace function memdb._true_derivations(scope text, card_ids bigint[])
returns table (fact uuid, source_id bigint, derived_id bigint)
language plpgsql stable as $$
begin
    return query
    select distinct (memdb._existing_card(_true_derivations.scope, s.id)).fact, s.id, c.id
    from unnest(card_ids) card_id, memdb._card(_true_derivations.scope, card_id) c, unnest(c.sources) s (id)
    where memdb._is_derived(c.kind, c.key);
end
$$;

create or replace function memdb._add_derivations(scope text, card_ids bigint[]) returns void
language plpgsql as $$
declare
    _row record;
begin
    for _row in select * from memdb._true_derivations(scope, card_ids) loop
        insert into memdb.derivations (scope, fact, source_id, derived_id) values (scope, _row.fact, _row.source_id, _row.derived_id);
    end loop;
end
$$;

create or replace function memdb._delete_derivations(scope text, card_ids bigint[]) returns void
language plpgsql as $$
begin
    delete from memdb.derivations d
    where d.scope = _delete_derivations.scope
      and (d.derived_id in (select unnest(card_ids))) is true;  -- Hashed, where a join might be a nested loop.
end
$$;

-- These cards, and every card that was ever derived from them, or from those in turn.
create or replace function memdb._with_derived(scope text, card_ids bigint[]) returns bigint[]
language plpgsql stable as $$
declare
    _all bigint[] := '{}';
begin
    while card_ids <> '{}' loop
        _all := _all || card_ids;
        card_ids := array(
            select d.derived_id from unnest(card_ids) given (id),
            lateral (select c.id, c.fact from memdb.cards c where c.scope = _with_derived.scope and c.id = given.id limit 1) c,
            lateral (
                select d.derived_id from memdb.derivations d
                where d.scope = _with_derived.scope and d.fact = c.fact and d.source_id = c.id offset 0
            ) d
            except select unnest(_all)
        );
    end loop;
    return _all;
end
$$;
