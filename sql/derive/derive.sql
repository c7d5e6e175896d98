-- Brings postings and vectors up to date after cards were appended, and the spans of others changed with them.
-- Without places, the vectors wait outside the HNSW index, which is most of the cost of a write to a large scope.
create or replace function memdb._derive(
    scope text, new_ids bigint[], units halfvec[], changed_ids bigint[], places boolean default true
) returns void
language plpgsql as $$
declare
    _new constant memdb._span_summary[] := memdb._span_summaries(scope, new_ids);
begin
    if cardinality(changed_ids) > 0 then
        perform memdb._copy_span_summaries(scope, changed_ids, places);
    end if;
    perform memdb._index_texts(scope, _new, supersedes => coalesce(changed_ids <> '{}', false)),
            memdb._add_postings(scope, _new),
            memdb._store_vectors(scope, _new, units, null, places and memdb._scope_is_large(scope));
end
$$;
