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

-- It goes from the newest card to the oldest, so that it comes to an end however fast the scope is written to.
create or replace function memdb._rebuild_batch(scope text) returns integer
language plpgsql set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _size constant integer := 200;
    _before_id bigint;
    _ids bigint[];
begin
    perform memdb._lock(scope);
    -- Null if another rebuild has finished the scope meanwhile.
    select r.before_id into _before_id from memdb.rebuilds r where r.scope = _rebuild_batch.scope;
    _ids := array(
        select c.id from memdb.cards c where c.scope = _rebuild_batch.scope and c.id < _before_id order by c.id desc limit _size
    );
    perform memdb._reindex_texts(scope, _ids);
    if cardinality(_ids) < _size then
        delete from memdb.rebuilds r where r.scope = _rebuild_batch.scope;
    else
        update memdb.rebuilds r set before_id = _ids[_size] where r.scope = _rebuild_batch.scope;
    end if;
    return cardinality(_ids);
end
$$;

-- A card may have no rows to replace: a revision that changes the tables' layout starts them empty.
create or replace function memdb._reindex_texts(scope text, card_ids bigint[]) returns void
language plpgsql as $$
declare
    _text record;
    _under_trigrams bigint[] := '{}';
begin
    for _text in
        delete from memdb.texts t where t.scope = _reindex_texts.scope and t.card_id = any (card_ids)
        returning t.card_id, t.terms, t.is_scanned
    loop
        delete from memdb.postings p
        where p.scope = _reindex_texts.scope and p.is_live = any ('{f,t}') and p.term = any (_text.terms)
          and p.card_id = _text.card_id;
        if not _text.is_scanned then
            _under_trigrams := _under_trigrams || _text.card_id;
        end if;
    end loop;
    perform memdb._index_texts(scope, memdb._span_summaries(scope, _under_trigrams), supersedes => true);
    perform memdb._index_texts(
        scope, memdb._span_summaries(scope, array(select unnest(card_ids) except select unnest(_under_trigrams))),
        supersedes => false);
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
    for _left in select r.scope, r.before_id from memdb.rebuilds r loop
        continue when not memdb._permits(_left.scope collate "default", 'read');
        scopes := scopes + 1;
        cards := cards + (select count(*) from memdb.cards c where c.scope = _left.scope and c.id < _left.before_id);
    end loop;
end
$$;
