-- Compare-and-set: the key's effective card must be the expected one, with 0 for none.
create or replace function memdb._check_expected(scope text, key text, expected_id bigint, moment timestamptz)
returns void
language plpgsql stable as $$
declare
    _actual constant bigint := coalesce((memdb._version_at(scope, memdb._hash(key), moment)).id, 0);
begin
    if key is null then
        raise exception 'expected_id % is given without a key', expected_id
            using errcode = 'MD001', hint = 'Only a keyed fact has versions to compare.';
    elsif _actual <> expected_id then
        raise exception 'key % is at card %, not at the expected %', quote_literal(key), _actual, expected_id
            using errcode = 'MD003', hint = 'Read the key again and decide anew. 0 stands for no card.';
    end if;
end
$$;
