-- Brings postings and vectors up to date after cards were appended, and the spans of others changed with them.
create or replace function memdb._derive(scope text, new_ids bigint[], units halfvec[], changed_ids bigint[]) returns void
language plpgsql as $$
declare
    _new constant memdb._span_summary[] := memdb._span_summaries(scope, new_ids);
    _is_large constant boolean := memdb._scope_is_large(scope);
begin
    if cardinality(changed_ids) > 0 then
        perform memdb._copy_span_summaries(scope, changed_ids);
    end if;
    perform memdb._index_texts(scope, _new, is_scanned => not _is_large and coalesce(cardinality(changed_ids), 0) = 0),
            memdb._store_vectors(scope, _new, units, null, _is_large);
end
$$;
