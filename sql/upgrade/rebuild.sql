create or replace function memdb.rebuild() returns integer
language plpgsql set search_path from current as $$
declare
    _scope text;
begin
    select r.scope into _scope from memdb.rebuilds r order by r.scope limit 1;
    if not found then
        return null;
    end if;
    return memdb._rebuild_batch(_scope);
end
$$;

comment on function memdb.rebuild is
    'Does one batch of the rebuild that an upgrade asked for. Returns its number of cards, or null if none is left. Commit after each.';

-- It stops at the event that was the newest when it began, so that it comes to an end however fast the scope is written to.
create or replace function memdb._rebuild_batch(scope text) returns integer
language plpgsql set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _size constant integer := 200;
    _left record;
    _ids bigint[];
    _cards memdb._span_summary[];
begin
    perform memdb._lock(scope);
    -- Null if another rebuild has finished the scope meanwhile.
    select r.after_id, r.last_id into _left from memdb.rebuilds r where r.scope = _rebuild_batch.scope;
    _left.last_id := coalesce(_left.last_id, (memdb._clock(scope, null, null)).max_event_id);
    _ids := array(
        select c.id from memdb.cards c
        where c.scope = _rebuild_batch.scope and c.id > _left.after_id and c.id <= _left.last_id order by c.id limit _size
    );
    _cards := memdb._span_summaries(scope, _ids);

    -- A card may have no rows to replace: a revision that changes the tables' layout starts them empty.
    perform memdb._remove_postings(scope, _ids);
    delete from memdb.texts t where t.scope = _rebuild_batch.scope and t.card_id = any (_ids);
    perform memdb._index_texts(scope, _cards, supersedes => false), memdb._add_postings(scope, _cards);

    if cardinality(_ids) < _size then
        delete from memdb.rebuilds r where r.scope = _rebuild_batch.scope;
    else
        update memdb.rebuilds r set after_id = _ids[_size], last_id = _left.last_id where r.scope = _rebuild_batch.scope;
    end if;
    return cardinality(_ids);
end
$$;

-- What is left to rebuild, in the scopes that the caller may read.
create or replace function memdb._client_rebuild_status(out scopes bigint, out cards bigint)
language plpgsql stable security definer set search_path from current as $$
declare
    _left record;
begin
    scopes := 0;
    cards := 0;
    for _left in select r.* from memdb.rebuilds r loop
        continue when not memdb._permits(_left.scope collate "default", 'read');
        scopes := scopes + 1;
        cards := cards + (
            select count(*) from memdb.cards c where c.scope = _left.scope and c.id > _left.after_id and (c.id > _left.last_id) is not true
        );
    end loop;
end
$$;
