-- Appends the insight of some cards. It has the tags and metadata that they all share, so no filter shows more through it.
-- With no summary it gets an extractive one, and the centre of their vectors: no model is needed.
create or replace function memdb._append_insight(
    scope text, card_ids bigint[], summary text, embedding real[], embedder text, at timestamptz, extra_tags text[]
) returns bigint
language plpgsql as $$
declare
    _sources constant memdb.cards[] := array(select memdb._intact_card(scope, id) from unnest(card_ids) id);
begin
    if summary is null then
        summary := memdb._summary(scope, card_ids);
        select c.centre::real[] into embedding from (
            select avg(v.embedding) as centre from unnest(card_ids) given (id),
            lateral (select v.embedding from memdb.vectors v where v.scope = _append_insight.scope and v.card_id = given.id limit 1) v
        ) c
        where l2_norm(c.centre) > 0;
    end if;
    return memdb.remember(
        scope, summary, kind => 'insight', sources => card_ids, valid_from => at, embedding => embedding, embedder => embedder,
        importance => (select (1 + max(s.importance)) / 2 from unnest(_sources) s),
        tags => array(
            select tag from unnest(_sources) s, unnest(s.tags) tag where tag <> 'memdb:sleep'
            group by tag having count(distinct s.id) = cardinality(_sources) order by tag
        ) || extra_tags,
        metadata => (
            select jsonb_object_agg(key, value) from (
                select m.key, m.value from unnest(_sources) s, jsonb_each(s.metadata) m
                group by m.key, m.value having count(*) = cardinality(_sources)
            ) shared
        ));
end
$$;

-- The insights that hold, and have any of these cards among their sources.
create or replace function memdb._insights_of(visibility memdb._visibility, card_ids bigint[]) returns memdb.card[]
language plpgsql stable as $$
begin
    return array(
        select c from unnest(memdb._with_derived(visibility.scope, card_ids)) derived_id, memdb._card(visibility.scope, derived_id) c
        where memdb._is_insight(c.kind, c.sources) and c.sources && card_ids and memdb._held_since(visibility, c.id) is not null
        order by c.id
    );
end
$$;
