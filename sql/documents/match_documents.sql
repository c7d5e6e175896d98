-- A function cannot set its own statement_timeout, so the time limit is the caller's to set.
create or replace function memdb.match_documents(
    scope text, pattern text, document text default null, ignore_case boolean default false,
    max_matches integer default null, as_of timestamptz default null, max_event_id bigint default null
) returns table (source text, line integer, text text)
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _clock constant record := memdb._clock(scope, as_of, max_event_id);
    _flags constant text := case when ignore_case then 'i' else 'c' end;
    -- Everywhere else \b is the edge of a word. To PostgreSQL it is a backspace, and would quietly match nothing.
    _pattern constant text := regexp_replace(
        regexp_replace(pattern, e'(?<!\\\\)((?:\\\\\\\\)*\\\\)b', e'\\1y', 'g'), e'(?<!\\\\)((?:\\\\\\\\)*\\\\)B', e'\\1Y', 'g');
    _source text;
    _found integer;
begin
    perform memdb._check_text('pattern', pattern, 1000, required => true);
    if max_matches < 1 then
        raise exception 'max_matches is %', max_matches using errcode = 'MD001', hint = 'Ask for at least one.';
    end if;
    begin
        perform regexp_like('', _pattern, _flags);
    exception when invalid_regular_expression then
        raise exception '% in %', sqlerrm, quote_literal(pattern)
            using errcode = 'MD001', hint = 'Put a backslash before a sign that is meant literally. Groups cannot be named.';
    end;

    for _source in
        select document where document is not null
        union all
        select d.source from memdb.documents(scope, null, _clock.as_of, _clock.max_event_id) d where document is null
    loop
        return query
        select _source, l.number::integer, l.content
        from memdb.read_document(scope, _source, _clock.as_of, _clock.max_event_id) d,
             string_to_table(left(d.text, length(d.text) - (right(d.text, 1) = e'\n')::integer), e'\n')
                 with ordinality l (content, number)
        where regexp_like(l.content, _pattern, _flags)
        limit max_matches;
        get diagnostics _found = row_count;
        max_matches := max_matches - _found;
        exit when max_matches = 0;
    end loop;
end
$$;

comment on function memdb.match_documents is
    'The lines that match a regular expression, in one document or in all. Set statement_timeout to limit its time.';
