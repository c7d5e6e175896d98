create or replace function memdb._client_serve(request text, arguments jsonb) returns setof jsonb
language plpgsql set search_path from current as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        token_id bigint, hash text, hashes text[], scopes text[], level text, name text, max_event_ids bigint[]
    );
    perform memdb._require_owner('use the HTTP server''s tokens');
    case request
    when 'create_token' then
        return next to_jsonb(memdb._create_token(_given.hash, _given.scopes, _given.level, _given.name)) - 'hash';
    when 'revoke_token' then
        return next to_jsonb(memdb._revoke_token(_given.token_id)) - 'hash';
    when 'list_tokens' then
        return query select to_jsonb(t) - 'hash' from memdb.tokens t order by t.id;
    when 'check_tokens' then
        return next jsonb_build_object('any_made', exists (select from memdb.tokens), 'valid', (
            select coalesce(jsonb_object_agg(t.hash, jsonb_build_object('scopes', t.scopes, 'level', t.level)), '{}')
            from memdb.tokens t where t.hash = any (_given.hashes) and t.revoked_at is null
        ));
    when 'erasures' then
        -- For each scope: its head, and whether anything was erased after the event that is given for it.
        for _place in 1 .. cardinality(_given.scopes) loop
            return query
            select jsonb_build_object('head', coalesce(max(e.id), _given.max_event_ids[_place]), 'erased', bool_or(e.type = 'erase'))
            from memdb.events e where e.scope = _given.scopes[_place] and e.id > _given.max_event_ids[_place];
        end loop;
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
