create or replace function memdb._client_learn(request text, arguments jsonb, embeddings vector[] default null)
returns setof jsonb
language plpgsql set search_path from current set timezone = 'UTC' as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        scope text, thread text, drafts jsonb, embedded integer[], embedder text, card_ids bigint[],
        extractor text, again boolean, speakers text[]
    );
    case request
    when 'new_turns' then
        return next to_jsonb(memdb._new_turns(_given.scope, _given.thread, _given.drafts));
    when 'store_turns' then
        return next memdb._store_turns(_given.scope, _given.thread, _given.drafts, _given.embedded, embeddings, _given.embedder);
    when 'unread_turns' then
        return query
        select to_jsonb(t) from memdb._unread_turns(_given.scope, _given.thread, case when _given.again then _given.extractor end) t;
    when 'lesson' then
        return next memdb._lesson(_given.scope, _given.card_ids, case when _given.again then _given.extractor end, _given.speakers);
    when 'learn' then
        return next memdb._learn(
            _given.scope, _given.card_ids, _given.drafts, embeddings, _given.embedder, _given.extractor, _given.again, _given.speakers);
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
