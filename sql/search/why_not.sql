create or replace function memdb.why_not(
    scope text, card_id bigint, query text default null, as_of timestamptz default null, max_event_id bigint default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, now timestamptz default null,
    out cause text, out event_id bigint
)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, null, max_event_id);
    _present constant timestamptz := coalesce(now, _clock.present);
    _card constant memdb.cards := memdb._existing_card(scope, card_id);
    _asked constant memdb._visibility := memdb._visibility_for(
        scope, coalesce(as_of, _present), max_event_id, since, before, kinds, tags, metadata);
    _period constant memdb.period := memdb._period_for(_asked, query, _present, as_of);
    _earlier constant timestamptz := _period.as_of;
    _filtered constant memdb._visibility := memdb._with_period(_asked, _period);
    _visibility constant memdb._visibility := memdb._with_period(memdb._visibility_for(scope, _asked.as_of, max_event_id), _period);
begin
    if memdb._is_visible(_filtered, _card.id) then
        cause := 'visible';
    elsif _card.erased_by is not null then
        select 'erased', _card.erased_by into cause, event_id;
    elsif _card.id > _visibility.max_event_id then
        cause := 'after_pin';
    elsif memdb._is_visible(_visibility, _card.id) then
        cause := 'filtered';
    elsif _card.valid_from > coalesce(_earlier, _visibility.as_of) then
        cause := 'not_yet_valid';
    else
        -- Of all that has ended it, the first to do so.
        select e.cause, e.id into cause, event_id from (
            select case when t.card_id is null then 'forgotten' else 'retracted' end, t.id, t.at
            from memdb.tombstones t
            where t.scope = why_not.scope and t.fact = _card.fact and t.id <= _visibility.max_event_id
              and (t.card_id = _card.id or t.card_id is null and (_card.valid_from, _card.id) < (t.at, t.id))
            union all
            select 'superseded', c.id, c.valid_from
            from memdb.cards c
            where c.scope = why_not.scope and c.fact = _card.fact and c.id <= _visibility.max_event_id
              and (c.valid_from, c.id) > (_card.valid_from, _card.id)
              and not exists (
                  select from memdb.tombstones t
                  where t.scope = why_not.scope and t.fact = c.fact and t.card_id = c.id
                    and t.id <= _visibility.max_event_id and t.at <= coalesce(_earlier, _visibility.as_of)
              )
            union all
            select 'expired', null, _card.valid_until
        ) e (cause, id, at)
        where e.at <= _visibility.as_of
        order by e.at, e.id limit 1;
    end if;
end
$$;

comment on function memdb.why_not is 'Whether a search with these arguments can see a card and, if not, what hides it.';
