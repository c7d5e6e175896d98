-- A search's options with their defaults filled in, or an error that names what is wrong with its arguments.
create or replace function memdb._checked_search(query text, embedding real[], asked memdb._search_options, options jsonb)
returns memdb._search_options
language plpgsql stable as $$
declare
    _unknown constant jsonb := options - memdb._search_option_names();
begin
    perform memdb._check_query(query);
    if _unknown <> '{}' then
        raise exception 'search has no option %', quote_literal((select min(name) from jsonb_object_keys(_unknown) name))
            using errcode = 'MD001', hint = format('Use %s.', array_to_string(memdb._search_option_names(), ', '));
    elsif coalesce(query, '') !~ '\S' and embedding is null then
        raise exception 'query is empty'
            using errcode = 'MD001', hint = 'Pass words or an embedding. memdb.effective lists cards without either.';
    elsif asked.k not between 1 and 1000 then
        raise exception 'k is %', asked.k
            using errcode = 'MD001', hint = 'Ask for 1 to 1000 hits.';
    elsif asked.expand not between 0 and 1 then
        raise exception 'expand is %', asked.expand
            using errcode = 'MD001', hint = 'Pass the share of the best hits in the query''s vector, from 0 to 1.';
    elsif asked.prefer_valence not between 0 and 1 then
        raise exception 'prefer_valence is %', asked.prefer_valence
            using errcode = 'MD001', hint = 'Pass how much outcomes should count, from 0 to 1.';
    elsif asked.threshold = 'NaN' then
        raise exception 'the threshold is NaN' using errcode = 'MD001', hint = 'Pass a number, or null for the scope''s own.';
    elsif asked.channels = '{}' or not asked.channels <@ '{vector,text,substring}' then
        raise exception 'channels is %', asked.channels
            using errcode = 'MD001', hint = 'Choose one or more of vector, text and substring.';
    elsif asked.channels <@ '{vector}' and embedding is null then
        raise exception 'the vector channel is the only one chosen, and there is no embedding'
            using errcode = 'MD001', hint = 'Pass the query''s embedding, or use an embedder.';
    elsif embedding is not null then
        perform memdb._check_embedder(asked.embedder, cardinality(embedding));
    end if;
    if asked.question_embedding is not null then
        perform memdb._check_embedder(asked.embedder, cardinality(asked.question_embedding));
    end if;
    asked.k := coalesce(asked.k, 10);
    asked.channels := coalesce(asked.channels, '{vector,text,substring}');
    asked.exact_scan := asked.exact_scan is true;
    return asked;
end
$$;

-- Immutable, so that a cached plan holds it as a constant.
create or replace function memdb._search_option_names() returns text[]
language sql immutable as $$
    select array(select jsonb_object_keys(to_jsonb(jsonb_populate_record(null::memdb._search_options, '{}'))) order by 1)
$$;
