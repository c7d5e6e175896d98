-- A search, with the threshold, the reason to abstain if there is one, and how the question's time was read.
create or replace function memdb._client_search(scope text, query text, embedding vector, options jsonb)
returns table (hits memdb.hit[], threshold double precision, period memdb.period, reason text)
language sql stable rows 1 as $$
    select found.hits, found.threshold, found.period, found.reason from memdb._search(scope, query, embedding::real[], options) found
$$;
