create or replace function memdb.documents(
    scope text, prefix text default null, as_of timestamptz default null, max_event_id bigint default null
) returns table (source text, passages integer, valid_from timestamptz)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
begin
    return query
    select c.metadata ->> 'source', t.passages::integer, t.valid_from
    from (
        select max(s.card_id) as card_id, count(*) as passages, max(s.valid_from) as valid_from
        from memdb.spans s
        where s.scope = documents.scope and s.thread >= 'doc:' and s.thread < 'doc;'
          and s.known_from <= _clock.max_event_id and s.known_until > _clock.max_event_id
          and s.since <= _clock.as_of and s.until > _clock.as_of
          and memdb._is_passage(memdb._card(documents.scope, s.card_id))
        group by s.thread
    ) t, memdb._card(documents.scope, t.card_id) c
    where starts_with(c.metadata ->> 'source', coalesce(prefix, ''))
    order by c.metadata ->> 'source' collate "C";
end
$$;

comment on function memdb.documents is 'The documents that hold at as_of, by source, each with the time of its version.';
