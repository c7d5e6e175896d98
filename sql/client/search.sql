-- A search, with all that a client needs to answer or abstain: the threshold, and how the question's time was read.
create or replace function memdb._client_search(scope text, query text, embedding vector, options jsonb)
returns table (hits memdb.hit[], threshold double precision, period memdb.period)
language sql stable rows 1 as $$
    select found.hits, found.threshold, found.period from memdb._search(scope, query, embedding::real[], options) found
$$;
