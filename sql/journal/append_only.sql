create or replace function memdb._refuse_change() returns trigger
language plpgsql set search_path from current as $$
begin
    raise exception 'memdb.% is append-only: % is refused', tg_table_name, tg_op
        using errcode = 'MD009', hint = 'Remember a new version, or use memdb.retract, forget or erase_card.';
end
$$;

-- An update passes only while this transaction holds the scope's lock and its newest event is an erasure,
-- and then only if it takes content away.
create or replace function memdb._is_erasing(scope text) returns boolean
language plpgsql set search_path from current as $$
declare
    _newest text;
begin
    select e.type into _newest from memdb.events e where e.scope = _is_erasing.scope order by e.id desc limit 1;
    return _newest = 'erase' and memdb._holds_lock(scope);
end
$$;

-- In a block, since Citus sends a trigger to its workers with the whole script that it came in.
do $$
declare
    _table text;
begin
    -- Events first, as writers lock them, so that an upgrade does not deadlock with one.
    create or replace trigger no_change before update or delete on memdb.events execute function memdb._refuse_change();
    create or replace trigger no_change before delete on memdb.cards execute function memdb._refuse_change();
    create or replace trigger no_change before delete on memdb.tombstones execute function memdb._refuse_change();
    -- Apart from those, since Citus keeps any trigger that mentions TRUNCATE off the shards.
    create or replace trigger no_truncate before truncate on memdb.events execute function memdb._refuse_change();
    create or replace trigger no_truncate before truncate on memdb.cards execute function memdb._refuse_change();
    create or replace trigger no_truncate before truncate on memdb.tombstones execute function memdb._refuse_change();

    foreach _table in array '{links,uses,outcomes,configurations,calibrations,readings}'::text[] loop
        execute format($ddl$
            create or replace trigger no_change before update on memdb.%1$I execute function memdb._refuse_change()
        $ddl$, _table);
        execute format($ddl$
            create or replace trigger no_truncate before truncate on memdb.%1$I execute function memdb._refuse_change()
        $ddl$, _table);
        execute format($ddl$
            create or replace trigger only_erasure before delete on memdb.%1$I for each row
                when (not memdb._is_erasing(old.scope collate "default")) execute function memdb._refuse_change()
        $ddl$, _table);
    end loop;

    create or replace trigger only_erasure before update on memdb.cards for each row
        when (not (
            old.erased_by is null and new.erased_by is not null
            and (new.scope, new.id, new.fact, new.valid_from, new.valid_until, new.recorded_at) is not distinct from
                (old.scope, old.id, old.fact, old.valid_from, old.valid_until, old.recorded_at)
            and memdb._is_erasing(old.scope collate "default")
        ))
        execute function memdb._refuse_change();

    create or replace trigger only_erasure before update on memdb.tombstones for each row
        when (not (
            new.reason is null and (new.key is null or new.key is not distinct from old.key)
            and (new.scope, new.id, new.fact, new.card_id, new.at, new.recorded_at) is not distinct from
                (old.scope, old.id, old.fact, old.card_id, old.at, old.recorded_at)
            and memdb._is_erasing(old.scope collate "default")
        ))
        execute function memdb._refuse_change();
end
$$;
