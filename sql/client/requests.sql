-- What the functions that serve requests share.

create or replace function memdb._refuse_request(request text) returns void
language plpgsql immutable as $$
begin
    raise exception 'this schema does not serve the request %', quote_nullable(request)
        using errcode = 'MD010', hint = 'Run `memdb migrate`, or upgrade the package, so that the two match.';
end
$$;

-- Vectors as the one flat array that the public functions take.
create or replace function memdb._client_flat(embeddings vector[]) returns real[]
language sql immutable strict as $$
    select array(
        select n.number from unnest(embeddings) with ordinality e (embedding, place),
                             unnest(e.embedding::real[]) with ordinality n (number, place)
        order by e.place, n.place
    )
$$;
