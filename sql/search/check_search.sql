create or replace function memdb._check_search(
    query text, embedding real[], k integer, channels text[], expand double precision, prefer_valence double precision,
    embedder text
) returns void
language plpgsql stable as $$
begin
    perform memdb._check_query(query);
    if coalesce(query, '') !~ '\S' and embedding is null then
        raise exception 'query is empty'
            using errcode = 'MD001', hint = 'Pass words or an embedding. memdb.effective lists cards without either.';
    elsif k not between 1 and 1000 then
        raise exception 'k is %', k
            using errcode = 'MD001', hint = 'Ask for 1 to 1000 hits.';
    elsif expand not between 0 and 1 then
        raise exception 'expand is %', expand
            using errcode = 'MD001', hint = 'Pass the share of the best hits in the query''s vector, from 0 to 1.';
    elsif prefer_valence not between 0 and 1 then
        raise exception 'prefer_valence is %', prefer_valence
            using errcode = 'MD001', hint = 'Pass how much outcomes should count, from 0 to 1.';
    elsif channels = '{}' or not channels <@ '{vector,text,substring}' then
        raise exception 'channels is %', channels
            using errcode = 'MD001', hint = 'Choose one or more of vector, text and substring.';
    elsif channels <@ '{vector}' and embedding is null then
        raise exception 'the vector channel is the only one chosen, and there is no embedding'
            using errcode = 'MD001', hint = 'Pass the query''s embedding, or use an embedder.';
    elsif embedding is not null then
        perform memdb._check_embedder(embedder, cardinality(embedding));
    end if;
end
$$;
