-- A channel that is asked for alone keeps its own order.
create or replace function memdb._in_channel_order(
    visibility memdb._visibility, question memdb._question, candidates memdb._candidate[], wanted integer
) returns memdb._ranked[]
language plpgsql stable as $$
declare
    _candidate memdb._candidate;
    _found memdb._ranked;
    _ranked memdb._ranked[] := '{}';
begin
    foreach _candidate in array coalesce(candidates[:wanted], '{}') loop
        _found := row(_candidate.card_id, 5 * ln(11 / (10::float + _candidate.rank)), null, null, null, null, 0, 0, null);
        if _candidate.channel = 'vector' then
            _found.vector_rank := _candidate.rank;
            _found.similarity := _candidate.score;
        else
            _found.text_rank := case when _candidate.channel = 'text' then _candidate.rank end;
            _found.substring_rank := case when _candidate.channel = 'substring' then _candidate.rank end;
            _found.similarity := -(memdb._unit_of(visibility, _candidate.card_id) <#> question.unit);
        end if;
        _found.evidence := coalesce(_found.similarity, 0);
        _ranked := _ranked || _found;
    end loop;
    return _ranked;
end
$$;
