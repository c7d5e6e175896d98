-- The id that an idempotency key has already answered with, or null if the key is new.
create or replace function memdb._replay(scope text, idempotency_key text, content jsonb) returns bigint
language plpgsql as $$
declare
    _receipt memdb.receipts;
begin
    perform memdb._check_text('idempotency_key', idempotency_key, memdb._longest('idempotency_key'));
    select * into _receipt from memdb.receipts r
    where r.scope = _replay.scope and r.key_hash = memdb._hash(idempotency_key);

    if _receipt.content_hash <> memdb._hash(content::text) then
        raise exception 'idempotency key % was used for other content, in event %',
            quote_literal(idempotency_key), _receipt.event_id
            using errcode = 'MD004', hint = 'Repeat the call exactly, or give a new write a new idempotency key.';
    end if;
    return _receipt.event_id;
end
$$;

create or replace function memdb._keep_receipt(scope text, idempotency_key text, content jsonb, event_id bigint)
returns void
language plpgsql strict as $$
begin
    insert into memdb.receipts values (scope, memdb._hash(idempotency_key), memdb._hash(content::text), event_id);
end
$$;
