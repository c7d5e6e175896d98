-- Gives up a change of model. Returns the name of the model that it was for, or null if there was none.
create or replace function memdb._cancel_reembedding() returns text
language plpgsql set search_path from current as $$
declare
    _name text;
begin
    perform memdb._begin_reembed_step();
    if not memdb._is_reembedding() then
        return null;
    end if;
    perform memdb._hold_writers();
    perform memdb._lock_briefly('memdb.next_vectors', 'access exclusive', '100ms', 'a transaction that reads');
    drop function memdb._next_place;
    drop table memdb.next_vectors;
    delete from memdb.next_embedder n returning n.name into _name;
    return _name;
end
$$;
