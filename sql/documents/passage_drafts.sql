-- The cards for a document's pieces. Each carries the whole text's digest, by which a reader tells that none is missing.
create or replace function memdb._passage_drafts(
    scope text, source text, pieces text[], leads text[], headings text[], tags text[], metadata jsonb
) returns memdb.card[]
language plpgsql stable as $$
declare
    _thread constant text := memdb._document_thread(source);
    _digest constant uuid := memdb._hash(array_to_string(pieces, ''));
    _reserved constant text[] := '{source,position,line,heading,lead,digest}';
begin
    if pieces is null or cardinality(pieces) not between 1 and 10000 or array_ndims(pieces) > 1 then
        raise exception 'document % has % pieces', quote_literal(source), coalesce(cardinality(pieces), 0)
            using errcode = 'MD001', hint = 'Pass a flat array of 1 to 10,000, or split the document.';
    elsif array_position(pieces, null) is not null then
        raise exception 'piece % is null', array_position(pieces, null) using errcode = 'MD001', hint = 'Leave it out.';
    elsif cardinality(leads) <> cardinality(pieces) or cardinality(headings) <> cardinality(pieces) then
        raise exception 'there are % pieces, but not as many leads or headings', cardinality(pieces)
            using errcode = 'MD001', hint = 'Pass one for each piece, or none at all.';
    elsif jsonb_typeof(metadata) <> 'object' or metadata ?| _reserved then
        raise exception 'metadata is not an object, or uses a name that passages need'
            using errcode = 'MD001', hint = format('Pass an object without %s.', array_to_string(_reserved, ', '));
    end if;
    return array(
        select memdb._checked_card(row(
            null, scope, memdb._passage_key(source, p.place), concat(p.lead, p.piece), null, null, null, null, 'passage', tags,
            coalesce(metadata, '{}') || jsonb_strip_nulls(jsonb_build_object(
                'source', source, 'position', p.place, 'heading', nullif(p.heading, ''),
                'lead', coalesce(length(p.lead), 0), 'digest', _digest,
                'line', 1 + sum(p.breaks) over (order by p.place) - p.breaks
            )),
            null, _thread, null
        )::memdb.card)
        from (
            select *, length(piece) - length(replace(piece, e'\n', '')) as breaks
            from unnest(pieces, leads, headings) with ordinality _ (piece, lead, heading, place)
        ) p
        order by p.place
    );
end
$$;

-- A version that came before a later one would have its extra passages show through it.
create or replace function memdb._check_document_time(scope text, source text, valid_from timestamptz, moment timestamptz)
returns void
language plpgsql stable as $$
declare
    _facts constant uuid[] := array(select memdb._hash(key) from memdb._passage_keys(scope, source) key);
    _last_change constant timestamptz := greatest(
        (
            select max(c.valid_from) from unnest(_facts) given (fact),
            lateral (select * from memdb.cards c where c.scope = _check_document_time.scope and c.fact = given.fact offset 0) c
            where c.erased_by is not null or memdb._is_passage(memdb._card(_check_document_time.scope, c.id))
        ),
        (
            select max(t.at) from unnest(_facts) given (fact),
            lateral (select t.at from memdb.tombstones t where t.scope = _check_document_time.scope and t.fact = given.fact offset 0) t
        )
    );
begin
    if valid_from > moment then
        raise exception 'valid_from % is in the future', valid_from
            using errcode = 'MD001', hint = 'Index a version of a document once it holds.';
    elsif valid_from < _last_change then
        raise exception 'valid_from % is before the last change of %, at %', valid_from, quote_literal(source), _last_change
            using errcode = 'MD001', hint = 'Index the versions of a document from the oldest to the newest.';
    end if;
end
$$;
