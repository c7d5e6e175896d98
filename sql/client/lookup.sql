create or replace function memdb._client_lookup(request text, arguments jsonb) returns setof jsonb
language plpgsql stable set search_path from current as $$
declare
    _given record;
begin
    select * into _given from jsonb_to_record(arguments) as (
        scope text, id bigint, card_ids bigint[], as_of timestamptz, max_event_id bigint, after bigint, most bigint,
        kinds text[], tags text[], metadata jsonb, since timestamptz, before timestamptz, epoch numeric,
        source text, texts text[], idempotency_keys text[], name text, length bigint, embedder text, dimensions integer
    );
    case request
    when 'clock' then
        return query
        select jsonb_build_object('head', c.max_event_id, 'present', nullif(c.present, '-infinity') at time zone 'UTC')
        from memdb._clock(_given.scope, null, _given.max_event_id) c;
    when 'has_event' then
        return query
        select to_jsonb(c.max_event_id = _given.id and extract(epoch from c.recorded_at) = _given.epoch)
        from memdb._clock(_given.scope, null, least(_given.id, memdb.head(_given.scope))) c;
    when 'turns_before' then
        return query
        select to_jsonb(t) from memdb._turns_before(
            _given.scope, _given.card_ids, _given.as_of, _given.max_event_id,
            _given.kinds, _given.tags, _given.metadata, _given.since, _given.before) t;
    when 'question' then
        return next to_jsonb(memdb._question_in(_given.texts[1]));
    when 'unembedded' then
        return query select to_jsonb(u) from memdb._unembedded(_given.scope, _given.after, _given.most) u;
    when 'count_unembedded' then
        return query
        select to_jsonb(count(*)) from memdb.scopes(_given.scope) s, memdb._unembedded(s.scope)
        where s.scope = coalesce(_given.scope, s.scope);
    when 'passages_to_embed' then
        return next to_jsonb(memdb._passages_to_embed(_given.scope, _given.source, _given.texts));
    when 'imported' then
        return query select to_jsonb(i) from memdb._imported(_given.scope, _given.idempotency_keys) i;
    when 'check_length' then
        perform memdb._check_count(_given.name, _given.length, memdb._longest(_given.name), 'characters');
    when 'check_embedder' then
        perform memdb._check_embedder(_given.embedder, _given.dimensions);
    when 'embedder' then
        return query select jsonb_build_object('name', e.name, 'dimensions', e.dimensions) from memdb.embedder e;
    when 'reembedding' then
        return query select to_jsonb(r) from memdb._reembedding() r;
    when 'troubled_passes' then
        return query select to_jsonb(p) from memdb._troubled_passes() p;
    when 'every_scope' then
        -- memdb.scopes relies on the locks, and would miss rows that belong to no scope.
        return query
        select to_jsonb(s.scope) from (
            select scope from memdb.events union select scope from memdb.cards union select scope from memdb.spans
            union select scope from memdb.postings union select scope from memdb.texts
            union select scope from memdb.vectors union select scope from memdb.derivations
        ) s;
    else
        perform memdb._refuse_request(request);
    end case;
end
$$;
