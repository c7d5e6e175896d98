-- What makes two writes the same. Times are numbers, so that the connection's zone does not matter.
create or replace function memdb._content(card memdb.card) returns jsonb
language sql stable as $$
    select jsonb_build_array(
        card.key, card.text, card.value, extract(epoch from card.valid_from), extract(epoch from card.valid_until),
        card.kind, card.tags, card.metadata, card.importance::numeric, card.thread, card.sources
    )
$$;

-- A draft that gives no valid_from is compared without it.
create or replace function memdb._says_the_same(draft memdb.card, held memdb.card) returns boolean
language plpgsql stable as $$
begin
    if draft.text is distinct from held.text then
        return false;
    end if;
    draft.valid_from := coalesce(draft.valid_from, held.valid_from);
    return memdb._content(draft) = memdb._content(held);
end
$$;
