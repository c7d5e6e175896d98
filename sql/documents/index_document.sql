-- A thread is in order of (valid_from, id). So passages up to the first change stay, and all after it are written anew,
-- with the vectors that their texts already have.
create or replace function memdb.index_document(
    scope text, source text, pieces text[], leads text[] default null, headings text[] default null,
    valid_from timestamptz default null, tags text[] default null, metadata jsonb default null,
    embeddings real[] default null, embedded bigint[] default null, embedder text default null
) returns text
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _drafts constant memdb.card[] := memdb._passage_drafts(scope, source, pieces, leads, headings, tags, metadata);
    _count constant integer := cardinality(_drafts);
    _units constant halfvec[] := memdb._passage_vectors(
        scope, source, array(select d.text from unnest(_drafts) d), embeddings, embedded, embedder, _now);
    _surplus constant text[] := memdb._keys_to_forget(scope, source, array(select d.key from unnest(_drafts) d), _now);
    _held_ids bigint[];
    _first_change integer;
    _draft memdb.card;
    _written record;
    _new_ids bigint[] := '{}';
    _changed_ids bigint[] := '{}';
begin
    select array_agg((p.card).id order by p.place) filter (where p.place is not null),
           min(d.ordinality) filter (where
               (d.text, d.tags, d.metadata - 'digest') is distinct from ((p.card).text, (p.card).tags, (p.card).metadata - 'digest')
               or d.ordinality = _count and d.metadata <> (p.card).metadata)
    into _held_ids, _first_change
    from unnest(_drafts) with ordinality d
    full join memdb._passages(index_document.scope, source, _now) p on p.place = d.ordinality;

    if valid_from is not null and (_first_change is not null or _surplus <> '{}') then
        perform memdb._check_document_time(scope, source, valid_from, _now);
    end if;
    if _first_change is not null then
        foreach _draft in array _drafts[_first_change:] loop
            _draft.valid_from := coalesce(valid_from, _now);
            _written := memdb._write(_draft, null, null, null, _now);
            _new_ids := _new_ids || case when _written.outcome <> 'unchanged' then (_written.card).id end;
            _changed_ids := _changed_ids || _written.changed_ids;
        end loop;
        perform memdb._derive(
            scope, array_remove(_new_ids, null),
            array(select n.unit from unnest(_new_ids, _units[_first_change:]) n (id, unit) where n.id is not null), _changed_ids,
            places => memdb._is_short_document(_count - _first_change));
    end if;
    perform memdb._forget_passages(scope, _surplus, coalesce(valid_from, _now), null, _now);

    -- Passages that stay may have been written without a model.
    if cardinality(embeddings) > 0 then
        perform memdb._fill_vectors(scope, array[kept.id], kept.unit::real[], embedder)
        from unnest(_held_ids[:coalesce(_first_change - 1, _count)], _units) kept (id, unit)
        where kept.id is not null and kept.unit is not null
          and not exists (select from memdb.vectors v where v.scope = index_document.scope and v.card_id = kept.id);
    end if;
    return case
        when _held_ids is null then 'created'
        when _first_change is null and _surplus = '{}' then 'unchanged'
        else 'updated'
    end;
end
$$;

comment on function memdb.index_document is
    'Makes these pieces, in order, the current version of a document. Returns created, updated or unchanged.';
