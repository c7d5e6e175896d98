create or replace function memdb._client_tend(request text, arguments jsonb, embeddings vector[] default null)
returns setof jsonb
language plpgsql set search_path from current as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        scope text, card_ids bigint[], summary text, embedder text, at timestamptz, reason text
    );
    case request
    when 'record_uses' then
        return next to_jsonb(memdb._record_uses(_given.scope, _given.card_ids));
    when 'consolidate_cluster' then
        return query
        select to_jsonb(c) from memdb._consolidate_cluster(
            _given.scope, _given.card_ids, _given.summary, embeddings[1]::real[], _given.embedder, _given.at) c;
    when 'claim_pass' then
        return next to_jsonb(memdb._claim_pass(_given.scope));
    when 'end_pass' then
        return next to_jsonb(memdb._end_pass(_given.scope, _given.reason));
    when 'release_pass' then
        return next to_jsonb(memdb._release_pass(_given.scope));
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
