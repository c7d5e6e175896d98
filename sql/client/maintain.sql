create or replace function memdb._client_maintain(request text, arguments jsonb, embeddings vector[] default null)
returns setof jsonb
language plpgsql set search_path from current as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        scope text, card_ids bigint[], embedder text, after bigint, most bigint, quantize boolean
    );
    case request
    when 'fill_vectors' then
        return next to_jsonb(memdb._fill_vectors(_given.scope, _given.card_ids, memdb._client_flat(embeddings), _given.embedder));
    when 'finish_deferred' then
        return next to_jsonb(memdb._finish_deferred(_given.scope, _given.after, _given.most));
    when 'place_surplus' then
        return next to_jsonb(memdb._place_surplus_vectors(_given.scope));
    -- The steps of `memdb maintain`: the scopes to step through, one step, and the commands to run afterwards.
    when 'begin' then
        perform memdb._require_owner('maintain the store');
        return query select to_jsonb(scope) from memdb._large_scopes() scope;
    when 'step' then
        return next to_jsonb(memdb._maintain_scope(_given.scope));
    when 'finish' then
        return query select to_jsonb(command) from memdb._finish_maintenance(_given.quantize) command;
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
