-- An embedding scaled to length 1, so that the inner product is the cosine and half precision loses little.
create or replace function memdb._unit_vector(embedding real[]) returns halfvec
language plpgsql immutable strict as $$
declare
    _problem text;
    _vector vector;
begin
    begin
        _vector := embedding;
    exception when data_exception or program_limit_exceeded then
        _problem := case
            when array_ndims(embedding) > 1 then 'is not a flat array'
            when array_position(embedding, null) is not null then 'holds a null'
            when 'NaN' = any (embedding) then 'holds NaN'
            else 'holds an infinity'
        end;
    end;
    if cardinality(embedding) not between 1 and 4000 then
        _problem := format('has %s dimensions, and must have 1 to 4000', cardinality(embedding));
    elsif vector_norm(_vector) = 0 then
        _problem := 'is all zeros, and so has no direction';
    end if;
    if _problem is not null then
        raise exception 'the embedding %', _problem
            using errcode = 'MD005', hint = 'Pass the model''s output as it is, or no embedding at all.';
    end if;
    return l2_normalize(_vector)::halfvec;
end
$$;
