-- How well each card, by itself, answers the query. Unlike a fused score, these compare across queries and scopes.
create or replace function memdb._evidence(
    lens memdb._lens, card_id bigint, unit halfvec,
    clues memdb._clue[], weights double precision[], matches memdb._match[],
    out similarity double precision, out coverage double precision, out evidence double precision
)
language plpgsql stable as $$
declare
    _lacks_name boolean;
begin
    select greatest(least(-(x.embedding <#> unit), 1), -1) into similarity
    from memdb.vectors x
    where unit is not null and x.scope = lens.scope and x.card_id = _evidence.card_id
      and x.known_from <= lens.max_event_id;

    select coalesce(sum(weight * coalesce(m.held, 0)) / sum(weight), 0),
           coalesce(bool_or(c.role = 'name' and coalesce(m.held, 0) = 0), false)
    into coverage, _lacks_name
    from unnest(clues) with ordinality c (channel, pattern, role, n)
    -- An identifier says more than a word does.
    cross join lateral (select weights[c.n] * case when (c.channel, c.role) = ('substring', 'name') then 3 else 1 end) w (weight)
    left join unnest(matches) m on m.clue = c.n and m.card_id = _evidence.card_id
    where c.role in ('name', 'word');

    evidence := coalesce(similarity, coverage) + coverage - 0.3 * _lacks_name::integer;
end
$$;
