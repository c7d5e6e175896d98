create or replace function memdb.get_cards(scope text, card_ids bigint[], max_event_id bigint default null)
returns setof memdb.card
language plpgsql stable rows 10 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
    _id bigint;
begin
    perform case when card_ids is distinct from '{}' then memdb._check_ids('card_ids', card_ids, 1000) end;
    foreach _id in array card_ids loop
        if (memdb._existing_card(scope, _id)).erased_by is null then
            perform memdb._intact_card(scope, _id, _head);
            return next memdb._card(scope, _id);
        end if;
    end loop;
end
$$;

comment on function memdb.get_cards is
    'Cards in the order of these ids, whether or not they still hold. Erased ones are left out, and an unknown id is an error.';
