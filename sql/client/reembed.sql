create or replace function memdb._client_reembed(request text, arguments jsonb, embeddings vector[] default null)
returns setof jsonb
language plpgsql set search_path from current as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        scope text, card_ids bigint[], embedder text, dimensions integer, max_event_id bigint, most bigint
    );
    case request
    when 'begin' then
        return next to_jsonb(memdb._begin_reembedding(_given.embedder, _given.dimensions));
    when 'mirror_hnsw' then
        perform memdb._mirror_hnsw(_given.embedder, _given.dimensions);
        return next null;
    when 'committed_event_id' then
        return next to_jsonb(memdb._committed_event_id());
    when 'unstaged' then
        return query select to_jsonb(u) from memdb._unstaged(_given.max_event_id, _given.most) u;
    when 'stage' then
        perform memdb._stage_vectors(_given.scope, _given.card_ids, memdb._client_flat(embeddings), _given.embedder);
    when 'mark_staged' then
        perform memdb._mark_staged(_given.max_event_id);
    when 'analyze' then
        analyze memdb.next_vectors;
    when 'hold_writers' then
        perform memdb._hold_writers();
    when 'switch' then
        return next to_jsonb(memdb._switch_embedder(_given.embedder, _given.dimensions));
    when 'cancel' then
        return next to_jsonb(memdb._cancel_reembedding());
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
