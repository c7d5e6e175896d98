-- Others queue behind a lock that is waited for, so the wait is short, and the caller tries again later.
create or replace function memdb._lock_briefly(tables text, mode text, patience text, obstacle text) returns void
language plpgsql set lock_timeout = 0 as $$
begin
    perform set_config('lock_timeout', patience, true);
    execute format('lock %s in %s mode', tables, mode);
exception when lock_not_available or deadlock_detected then
    raise exception '% is in the way of the change of model', obstacle
        using errcode = 'MD008', hint = 'Let it end, and run this again. The vectors made so far are kept.';
end
$$;

-- The first act of each step that changes the catalogue. It keeps out another such step, but no reader or writer.
create or replace function memdb._begin_reembed_step() returns void
language plpgsql as $$
declare
    _owner constant name := (select pg_get_userbyid(c.relowner) from pg_class c where c.oid = 'memdb.events'::regclass);
begin
    if not pg_has_role(_owner, 'member') then
        raise exception 'role % may not change the store''s model', current_user
            using errcode = 'MD011', hint = format('Connect as %s, who owns it.', _owner);
    elsif current_setting('transaction_isolation') <> 'read committed' then
        raise exception 'a change of model cannot run at %', current_setting('transaction_isolation')
            using errcode = 'MD001', hint = 'It has to see what commits while it waits: use read committed.';
    end if;
    -- What a superuser creates here must belong to the owner too.
    perform set_config('role', _owner, true);
    -- Long enough for autovacuum to give way.
    perform memdb._lock_briefly('memdb.vectors', 'share update exclusive', '5s', 'other upkeep');
    if memdb._is_reembedding() then
        perform memdb._lock_briefly('memdb.next_vectors', 'share update exclusive', '5s', 'other upkeep');
    end if;
end
$$;

-- Until commit, no one else writes. Every writer starts with a lock on the vectors: see memdb._lock.
create or replace function memdb._hold_writers() returns void
language plpgsql as $$
begin
    perform memdb._begin_reembed_step();
    perform memdb._lock_briefly('memdb.vectors', 'share', '500ms', 'a transaction that writes');
    -- A client that hangs must not outlast the writers' patience.
    perform set_config('idle_in_transaction_session_timeout', '20s', true);
end
$$;
