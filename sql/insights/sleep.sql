create or replace function memdb.sleep(scope text, at timestamptz default null) returns setof memdb.cluster
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _cluster memdb.cluster;
begin
    perform memdb._authorize(scope, 'write');
    -- The slow part comes before the lock.
    for _cluster in select * from memdb.clusters(scope, at) loop
        return query select * from memdb._consolidate_cluster(scope, _cluster.card_ids, at => at);
    end loop;
end
$$;

comment on function memdb.sleep is 'Folds each cluster of recent, similar cards into an insight.';

-- Folds one cluster, in place of sleep's earlier insight of a part of it. It has no row if its cards have changed since
-- it was found. A model's summary is used only if it keeps every number, identifier and negation.
create or replace function memdb._consolidate_cluster(
    scope text, card_ids bigint[], summary text default null, embedding real[] default null,
    embedder text default null, at timestamptz default null
) returns setof memdb.cluster
language plpgsql rows 1 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _visibility constant memdb._visibility := memdb._visibility_for(scope, coalesce(at, _now), null);
    _earlier constant memdb.card[] := memdb._insights_of(_visibility, card_ids);
    _insight_id bigint;
begin
    if exists (select from unnest(card_ids) id where memdb._held_since(_visibility, id) is null)
        or exists (
            select from unnest(_earlier) i where not ('memdb:sleep' = any (i.tags) and i.sources <@ card_ids and i.sources <> card_ids)
        )
    then
        return;
    end if;
    if exists (select from unnest(card_ids) id where not memdb._words_to_keep((memdb._card(scope, id)).text) <@ memdb._words_to_keep(summary)) then
        summary := null;
    end if;
    perform memdb.retract(i.scope, i.id, at => _visibility.as_of, reason => 'folded anew') from unnest(_earlier) i;
    _insight_id := memdb._append_insight(scope, card_ids, summary, embedding, embedder, _visibility.as_of, '{memdb:sleep}');
    return next row(card_ids, (memdb._card(scope, _insight_id)).text, _insight_id)::memdb.cluster;
end
$$;
