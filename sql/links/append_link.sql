-- Appends a link or, with no weight, a removal. The caller holds the lock. A link that already holds keeps its id.
create or replace function memdb._append_link(
    scope text, card_id bigint, to_id bigint, type text, weight double precision, at timestamptz, moment timestamptz
) returns bigint
language plpgsql as $$
declare
    _fact constant uuid := (memdb._intact_card(scope, card_id)).fact;
    _to_fact constant uuid := (memdb._intact_card(scope, to_id)).fact;
    _visibility constant memdb._visibility := memdb._visibility_for(scope, at, null);
    _id bigint;
begin
    perform memdb._check_text('type', type, 256), memdb._check_time('at', at);
    if _fact = _to_fact then
        raise exception 'cards % and % are one fact', card_id, to_id
            using errcode = 'MD001', hint = 'Link two different facts: the versions of one are joined by their key.';
    elsif weight not between 0 and 1 then
        raise exception 'weight is %', weight using errcode = 'MD001', hint = 'Pass a number from 0 to 1.';
    end if;
    select l.id into _id from memdb._stated_links(_visibility, memdb._link_records(_visibility, _fact, _to_fact)) l
    where l.to_fact = _to_fact and l.type = _append_link.type and l.weight = _append_link.weight;
    if not found then
        _id := memdb._append_event(scope, case when weight is null then 'unlink' else 'link' end, moment);
        insert into memdb.links values (scope, _id, at, card_id, to_id, _fact, _to_fact, weight, type);
    end if;
    return _id;
end
$$;

-- The links that come with a card: a JSON array of ids, keys, and objects with "to" and perhaps "type" and "weight".
-- They date from the card, so that a backdated one has them in the past too.
create or replace function memdb._append_links(card memdb.card, links jsonb, moment timestamptz) returns void
language plpgsql as $$
declare
    _link jsonb;
    _to_id bigint;
begin
    if jsonb_typeof(links) <> 'array' then
        raise exception 'links is a JSON %, not an array', jsonb_typeof(links)
            using errcode = 'MD001', hint = 'Pass a list, as in [12, "a/key", {"to": 12, "type": "depends_on"}].';
    end if;
    perform memdb._check_count('links', jsonb_array_length(links), 1000);
    for _link in select jsonb_array_elements(links) loop
        _link := jsonb_strip_nulls(case when jsonb_typeof(_link) = 'object' then _link else jsonb_build_object('to', _link) end);
        if _link - '{to,type,weight}'::text[] <> '{}'
            or not _link @? 'strict $ ? (@.to.type() == "string" || @.to.type() == "number" && @.to.floor() == @.to)'
            or jsonb_typeof(_link -> 'type') <> 'string' or jsonb_typeof(_link -> 'weight') <> 'number'
        then
            raise exception 'the link % is malformed', left(_link::text, 200) using errcode = 'MD001',
                hint = 'Give "to" (a card''s id or a key), and perhaps "type" (text) and "weight" (a number).';
        elsif jsonb_typeof(_link -> 'to') = 'number' then
            _to_id := _link -> 'to';
        else
            _to_id := (memdb._version_at(card.scope, memdb._hash(_link ->> 'to'), greatest(moment, card.valid_from))).id;
            if _to_id is null then
                raise exception 'no card holds under the key %', quote_literal(_link ->> 'to')
                    using errcode = 'MD002', hint = 'Remember that fact first, or link to a card''s id.';
            end if;
        end if;
        perform memdb._append_link(
            card.scope, card.id, _to_id, coalesce(_link ->> 'type', 'related_to'), coalesce((_link -> 'weight')::float, 1),
            moment => moment, at => case when card.recorded_at = moment then card.valid_from else moment end);
    end loop;
end
$$;
