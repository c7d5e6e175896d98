-- A stronger or better rewarded hit moves up, but never past one that answers clearly better. Scores stay with
-- the places. Decay orders only the first ten, so that asking for more hits changes none of those.
create or replace function memdb._reordered_by_strength(hits memdb.hit[], decays boolean, prefer_valence double precision)
returns memdb.hit[]
language plpgsql immutable as $$
declare
    _slack constant double precision := 0.1 + 0.5 * prefer_valence;
    _worths double precision[];
    _mover memdb.hit;
    _worth double precision;
    _score double precision;
begin
    for _n in 1 .. least(cardinality(hits), case when prefer_valence = 0 then 10 end) loop
        _mover := hits[_n];
        _worth := _mover.score * (1 + 0.9 * prefer_valence * _mover.valence) ^ 2.5;
        if decays then
            _worth := _worth * _mover.strength ^ 0.3;
        end if;
        _worths[_n] := _worth;
        for _place in reverse _n - 1 .. 1 loop
            exit when _worths[_place] >= _worth or hits[_place].evidence > _mover.evidence + _slack;
            _score := hits[_place].score;
            hits[_place + 1] := hits[_place];
            hits[_place + 1].score := _mover.score;
            _mover.score := _score;
            hits[_place] := _mover;
            _worths[_place + 1] := _worths[_place];
            _worths[_place] := _worth;
        end loop;
    end loop;
    return hits;
end
$$;
