-- The first act of each call by a client, which passes its own revision: see `guarded` in memdb/schema/revision.py.
-- Clients of earlier releases call it, so its heading never changes.
create or replace function memdb._client_check(client_revision text) returns boolean
language plpgsql stable as $$
declare
    _state record;
begin
    select s.revision, s.oldest_client into _state from memdb.schema_state s;
    if not found then
        raise exception 'memdb was upgraded after this transaction began'
            using errcode = 'serialization_failure', hint = 'Run the transaction again.';
    elsif client_revision < _state.oldest_client then
        raise exception 'the database''s memdb schema is at revision %, newer than this code''s %, and serves clients from % on',
            _state.revision, client_revision, _state.oldest_client
            using errcode = 'MD010', hint = 'Upgrade the package: pip install --upgrade memdb-pg.';
    end if;
    return true;
end
$$;
