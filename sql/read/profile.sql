create or replace function memdb.profile(
    scope text, as_of timestamptz default null, max_event_id bigint default null, k integer default 100
) returns setof memdb.card
language plpgsql stable rows 100 security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _visibility constant memdb._visibility := memdb._visibility_for(scope, as_of, max_event_id);
begin
    perform memdb._check_rebuilt(scope);
    if k not between 1 and 1000 then
        raise exception 'k is %', k using errcode = 'MD001', hint = 'Ask for 1 to 1000 cards.';
    end if;
    -- Of equals the newest are chosen, but come last, so that a new card leaves the start of a prompt as it was.
    return query
    select c.* from (
        select t.profile_rank, t.card_id from memdb.texts t
        where t.scope = profile.scope and t.profile_rank is not null and memdb._is_visible(_visibility, t.card_id)
        order by t.profile_rank, t.card_id desc limit coalesce(k, 100)
    ) t, memdb._card(profile.scope, t.card_id) c
    order by t.profile_rank, t.card_id;
end
$$;

comment on function memdb.profile is
    'The cards that should always be in mind: standing instructions, then constraints, then the rest by importance.';

-- Where a card stands in the profile: under 2 for an instruction, under 4 for a constraint. Turns and passages are not in it.
create or replace function memdb._profile_rank(card memdb.card) returns real
language sql immutable as $$
    select case when memdb._speaker(card) is null and card.kind <> 'passage' then 1 - card.importance + case
        when card.kind = 'instruction' or 'instruction' = any (card.tags) or card.key ~* '(^|/)instructions?(/|$)' then 0
        when card.kind = 'constraint' or 'constraint' = any (card.tags)
            or card.key ~* '(^|/)(constraints?|allerg(y|ies)|intolerances?|diet|conditions?|medications?|health)([/_-]|$)' then 2
        else 4
    end end
$$;
