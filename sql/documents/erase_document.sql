create or replace function memdb.erase_document(scope text, source text) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _keys text[];
begin
    perform memdb._lock(scope);
    _keys := array(select memdb._passage_keys(scope, source));
    if _keys = '{}' then
        perform memdb._refuse_unknown_document(scope, source);
    end if;
    return (select sum(memdb.erase_key(scope, key)) from unnest(_keys) key);
end
$$;

comment on function memdb.erase_document is
    'Removes every version of a document, and its name, deleted or not. Returns the number of cards erased.';
