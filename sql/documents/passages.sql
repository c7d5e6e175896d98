-- A document is a thread of cards of kind 'passage', each keyed by its position. A card's text is a lead, which
-- repeats headings and the end of the passage before, and then its own piece of the document.

-- Anyone may write a card of that kind, or with such a thread or key. It is a passage of a document only if it has all
-- that memdb.index_document gives one, so that no reader meets a position or a lead that is not a number.
create or replace function memdb._is_passage(card memdb.card) returns boolean
language plpgsql stable as $$
begin
    if (
        card.kind = 'passage'
        and card.metadata @? 'strict $ ? (@.source.type() == "string" && @.digest.type() == "string"
            && @.position.type() == "number" && @.lead.type() == "number" && @.line.type() == "number")'
        and coalesce(jsonb_typeof(card.metadata -> 'heading'), 'string') = 'string'
        and length(card.metadata ->> 'source') between 1 and 4096
        and card.metadata ->> 'position' ~ '^[1-9][0-9]{0,4}$' and card.metadata ->> 'lead' ~ '^[0-9]{1,9}$'
    ) is not true then
        return false;
    end if;
    return (card.thread = memdb._document_thread(card.metadata ->> 'source')
        and card.key = card.thread || '#' || (card.metadata ->> 'position')) is true;
end
$$;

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

-- Every key that has held a passage of the document, or holds nothing but erased cards, which may have been passages.
create or replace function memdb._passage_keys(scope text, source text) returns setof text
language plpgsql stable as $$
declare
    _thread constant text := memdb._document_thread(source);
    _facts uuid[] := '{}';
    _key text;
    _fact uuid;
    _version record;
    _is_ours boolean;
begin
    loop
        _key := memdb._passage_key(source, cardinality(_facts) + 1);
        _fact := memdb._hash(_key);
        _is_ours := true;
        for _version in select c.id, c.erased_by from memdb.cards c where c.scope = _passage_keys.scope and c.fact = _fact loop
            continue when _version.erased_by is not null;
            _is_ours := memdb._is_passage(memdb._card(scope, _version.id));
            exit when _is_ours;
        end loop;
        exit when not found;
        if _is_ours then
            return next _key;
        end if;
        _facts := array_append(_facts, _fact);
    end loop;

    -- Those past a position that was never written, as in a part of a document that was copied card by card.
    return query
    select distinct c.key from memdb.spans s, memdb._card(_passage_keys.scope, s.card_id) c
    where s.scope = _passage_keys.scope and s.thread = _thread and s.thread is not null
      and (s.fact in (select unnest(_facts))) is false and memdb._is_passage(c);
end
$$;

-- The document's keys under which a card holds, but for the kept ones. That card may have been written over a passage:
-- were it left, retracting it would bring the passage back.
create or replace function memdb._keys_to_forget(scope text, source text, kept_keys text[], moment timestamptz)
returns text[]
language plpgsql stable as $$
begin
    return array(
        select key from (select memdb._passage_keys(scope, source) except select unnest(kept_keys)) unused (key)
        where (memdb._version_at(scope, memdb._hash(key), moment)).id is not null
        order by length(key), key collate "C"
    );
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
      and memdb._is_passage(c);
end
$$;

create or replace function memdb._refuse_unknown_document(scope text, source text) returns void
language plpgsql immutable as $$
begin
    raise exception 'scope % has no document %', quote_literal(scope), quote_literal(source)
        using errcode = 'MD002', hint = 'Take its source from the list of documents, or index it first.';
end
$$;
