-- For each of these texts, the vector of a passage of the document that says the same, or null.
create or replace function memdb._reused_vectors(scope text, source text, texts text[], moment timestamptz)
returns halfvec[]
language plpgsql stable as $$
declare
    _ids_by_text constant jsonb := (
        select jsonb_object_agg(memdb._hash((p.card).text), (p.card).id) from memdb._passages(scope, source, moment) p
    );
    _units halfvec[] := '{}';
    _text text;
    _card_id bigint;
begin
    foreach _text in array texts loop
        _card_id := _ids_by_text ->> memdb._hash(_text)::text;
        _units := array_append(_units, (
            select v.embedding from memdb.vectors v where v.scope = _reused_vectors.scope and v.card_id = _card_id
        ));
    end loop;
    return _units;
end
$$;

-- The positions of the texts that a client has to embed before it indexes them.
create or replace function memdb._passages_to_embed(scope text, source text, texts text[]) returns bigint[]
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, null, null);
begin
    return array(
        select u.place from unnest(memdb._reused_vectors(scope, source, texts, _clock.as_of)) with ordinality u (unit, place)
        where u.unit is null
    );
end
$$;

-- A unit vector for each text: the one given for its position, else a reused one, else null.
create or replace function memdb._passage_vectors(
    scope text, source text, texts text[], embeddings real[], embedded bigint[], embedder text, moment timestamptz
) returns halfvec[]
language plpgsql as $$
declare
    _units halfvec[] := memdb._reused_vectors(scope, source, texts, moment);
    _dimensions integer;
    _given record;
begin
    if cardinality(embeddings) > 0 then
        embedded := coalesce(embedded, array(select generate_series(1, cardinality(texts))));
        if array_ndims(embeddings) > 1 or cardinality(embeddings) % nullif(cardinality(embedded), 0) is distinct from 0
            or (1 <= all (embedded) and cardinality(texts) >= all (embedded)) is not true
        then
            raise exception '% numbers are not a vector for each of the passages %', cardinality(embeddings), embedded
                using errcode = 'MD005', hint = 'Join the vectors in one flat array. Positions count from 1.';
        end if;
        _dimensions := cardinality(embeddings) / cardinality(embedded);
        perform memdb._adopt_embedder(embedder, _dimensions);
        select embeddings as numbers into _given;  -- Each slice of a variable would copy the whole array. A field's does not.
        for _n in 1 .. cardinality(embedded) loop
            _units[embedded[_n]] := memdb._unit_vector(_given.numbers[(_n - 1) * _dimensions + 1 : _n * _dimensions]);
        end loop;
    end if;
    if embedder is not null and exists (select from unnest(_units) unit where unit is null) then
        raise exception 'a passage of % has no vector, given or stored', quote_literal(source)
            using errcode = 'MD003', hint = 'The document may have changed meanwhile. Embed what is missing, or name no embedder.';
    end if;
    return _units;
end
$$;
