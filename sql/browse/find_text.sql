create or replace function memdb.find_text(scope text, text text, max_event_id bigint default null)
returns setof memdb.card
language plpgsql stable rows 10 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
    _words constant text := memdb._sought_words('text', text);
    _in_json constant text := left(substr(to_jsonb(_words)::text, 2), -1);  -- with its quotes and line breaks escaped
begin
    -- It reads the journal, and no index of words: an erasure must miss nothing.
    return query
    select c.* from (
        select c.id, c.valid_from from memdb.cards c
        where c.scope = find_text.scope and c.erased_by is null and c.id <= _head and (
            strpos(memdb._normalize(c.text), _words) > 0 or strpos(memdb._normalize(c.key), _words) > 0
            or strpos(memdb._normalize(c.value::text), _in_json) > 0
            or strpos(memdb._normalize(nullif(c.metadata, '{}')::text), _in_json) > 0
        ) offset 0
    ) holder, memdb._card(find_text.scope, holder.id) c
    order by holder.valid_from desc, holder.id desc;
end
$$;

comment on function memdb.find_text is
    'Every card, of any time, whose text, key, value or metadata holds these words, whatever their case. Newest first.';
