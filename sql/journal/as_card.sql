-- The public part of a row of memdb.cards.
create or replace function memdb._as_card(c memdb.cards) returns memdb.card
language sql immutable as $$
    select c.id, c.scope, c.key, c.text, c.value, c.valid_from, c.valid_until, c.recorded_at,
           c.kind, c.tags, c.metadata, c.importance, c.thread, c.sources
$$;
