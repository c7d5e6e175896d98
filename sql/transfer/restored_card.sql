-- The parts of memdb._client_restore that read a line of an export.

create or replace function memdb._new_id(new_ids jsonb, old_id text) returns bigint
language plpgsql immutable as $$
begin
    if (new_ids ? old_id) is not true then
        raise exception 'no earlier line has a card with the id %', coalesce(old_id, 'null')
            using errcode = 'MD002', hint = 'Import the export whole, as it was written.';
    end if;
    return new_ids -> old_id;
end
$$;

create or replace function memdb._new_ids(new_ids jsonb, old_ids jsonb) returns bigint[]
language sql immutable as $$
    select array(select memdb._new_id(new_ids, old_id) from jsonb_array_elements_text(old_ids) old_id)
$$;

create or replace function memdb._restored_card(scope text, line jsonb, new_ids jsonb) returns memdb.card
language plpgsql stable as $$
declare
    _card memdb.card := jsonb_populate_record(null::memdb.card, line);
begin
    _card.scope := scope;
    _card.value := line -> 'value';  -- which may be JSON's null
    _card.sources := memdb._new_ids(new_ids, line -> 'sources');
    return memdb._checked_card(_card);
end
$$;

create or replace function memdb._restored_vector(line jsonb, embedder text) returns halfvec
language plpgsql as $$
declare
    _embedding halfvec;
begin
    if not line ? 'embedding' or embedder <> coalesce(line ->> 'embedder', '') then
        return null;
    end if;
    _embedding := line ->> 'embedding';
    perform memdb._adopt_embedder(line ->> 'embedder', vector_dims(_embedding));
    -- Scaling a unit vector again could move its last digits, and with them the order of two hits.
    return case when abs(l2_norm(_embedding) - 1) < 0.002 then _embedding else memdb._unit_vector(_embedding::real[]) end;
end
$$;

-- On Citus, the coordinator records an export's model. Were it left to one scope's worker, the next scope's
-- would not see the row, and would wait for its own transaction.
create or replace function memdb._adopt_for_all_workers(lines text, embedder text) returns void
language plpgsql as $$
begin
    if not exists (select from memdb.embedder e where e.name is not null) then
        perform memdb._restored_vector(line, embedder) from (
            select distinct on (line ->> 'embedder') line from jsonb_array_elements(lines::jsonb) line where line ? 'embedding'
        ) models;
    end if;
end
$$;
