-- Tells, of hits from another time, which also hold at present.
create or replace function memdb._with_is_current(visibility memdb._visibility, hits memdb.hit[], present timestamptz)
returns memdb.hit[]
language plpgsql stable as $$
declare
    _card_ids constant bigint[] := array(select h.id from unnest(hits) h);
    _current constant bigint[] := array(
        select s.card_id from memdb.spans s
        where s.scope = visibility.scope and s.card_id = any (_card_ids) and tstzrange(s.since, s.until) @> present
          and int8range(s.known_from, s.known_until) @> visibility.max_event_id
    );
begin
    for _n in 1 .. cardinality(hits) loop
        hits[_n].is_current := _card_ids[_n] = any (_current);
    end loop;
    return hits;
end
$$;
