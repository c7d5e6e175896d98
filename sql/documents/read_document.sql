create or replace function memdb.read_document(
    scope text, source text, as_of timestamptz default null, max_event_id bigint default null
) returns table (text text, passages integer, valid_from timestamptz, is_whole boolean)
language plpgsql stable rows 1 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
    _digest text;
begin
    select string_agg(p.piece, '' order by p.place), count(*), max((p.card).valid_from),
           (array_agg((p.card).metadata ->> 'digest' order by p.place desc))[1]
    into text, passages, valid_from, _digest
    from memdb._passages(scope, source, _clock.as_of, _clock.max_event_id) p;

    if passages = 0 then
        perform memdb._refuse_unknown_document(scope, source);
    end if;
    is_whole := memdb._hash(text)::text is not distinct from _digest;
    return next;
end
$$;

comment on function memdb.read_document is
    'A document''s text as it was indexed. It is not whole if one of its passages was retracted, forgotten or erased.';
