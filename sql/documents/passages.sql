-- A document is a thread of cards of kind 'passage', each keyed by its position. A card's text is a lead, which
-- repeats headings and the end of the passage before, and then its own piece of the document.

-- A name too long for a thread is cut to a length that no other has, and told apart by its hash.
create or replace function memdb._document_thread(source text) returns text
language plpgsql stable as $$
begin
    perform memdb._check_text('source', source, 4096, required => true);
    return 'doc:' || case when length(source) < 252 then source else left(source, 215) || '~' || memdb._hash(source) end;
end
$$;

create or replace function memdb._passage_key(source text, place bigint) returns text
language sql stable as $$
    select memdb._document_thread(source) || '#' || place
$$;

-- Every key that the document has ever used.
create or replace function memdb._passage_keys(scope text, source text) returns setof text
language plpgsql stable as $$
declare
    _place integer := 1;
    _fact uuid;
begin
    loop
        _fact := memdb._hash(memdb._passage_key(source, _place));
        exit when not exists (select from memdb.cards c where c.scope = _passage_keys.scope and c.fact = _fact);
        return next memdb._passage_key(source, _place);
        _place := _place + 1;
    end loop;
end
$$;

-- The passages that hold at two clocks. A writer, who knows every event, leaves out the second.
create or replace function memdb._passages(
    scope text, source text, as_of timestamptz, max_event_id bigint default 9223372036854775806
) returns table (place integer, piece text, card memdb.card)
language plpgsql stable as $$
declare
    _thread constant text := memdb._document_thread(source);
begin
    return query
    select (c.metadata -> 'position')::integer, substr(c.text, (c.metadata -> 'lead')::integer + 1), c
    from memdb.spans s, memdb._card(_passages.scope, s.card_id) c
    where s.scope = _passages.scope and s.thread = _thread and s.thread is not null
      and s.known_from <= max_event_id and s.known_until > max_event_id and s.since <= as_of and s.until > as_of
      and c.kind = 'passage' and c.key = _thread || '#' || (c.metadata ->> 'position');
end
$$;

create or replace function memdb._refuse_unknown_document(scope text, source text) returns void
language plpgsql immutable as $$
begin
    raise exception 'scope % has no document %', quote_literal(scope), quote_literal(source)
        using errcode = 'MD002', hint = 'Take its source from the list of documents, or index it first.';
end
$$;
