create or replace function memdb.feedback(
    scope text, reward double precision, card_id bigint default null, text text default null,
    embedding real[] default null, at timestamptz default null, embedder text default null
) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _at constant timestamptz := coalesce(at, _now);
    _id bigint;
begin
    perform memdb._check_time('at', at);
    if reward is null or reward not between -1 and 1 then
        raise exception 'reward is %', reward
            using errcode = 'MD001', hint = 'Pass a number from -1, for a failure, to 1, for a success.';
    elsif (card_id is null) = (text is null) then
        raise exception 'feedback is about either a card_id or a text' using errcode = 'MD001', hint = 'Pass one of them.';
    elsif card_id is null then
        -- It ends as it begins, so it is never true. But it is embedded, exported and erased like any other card.
        card_id := memdb.remember(
            scope, text, kind => 'outcome', valid_from => _at, valid_until => _at, embedding => embedding, embedder => embedder);
    end if;
    perform memdb._intact_card(scope, card_id);
    _id := memdb._append_event(scope, 'feedback', _now);
    insert into memdb.outcomes values (scope, _id, _at, card_id, reward);
    return _id;
end
$$;

comment on function memdb.feedback is
    'Records how well a card, or what a text describes, turned out: from -1 to 1. Returns the event''s id.';
