-- A derived card holds only while all its sources do, at every as_of and under every pin, and is erased with any of
-- them. This says which cards are derived; any other card's sources are only a record.
-- After a change here, memdb.repair brings memdb.derivations up to date for the cards already written.
create or replace function memdb._is_derived(kind text, key text) returns boolean
language sql immutable as $$
    select kind = 'insight' or memdb._is_learned(key)
$$;
