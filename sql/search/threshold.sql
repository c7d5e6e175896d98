create or replace function memdb.threshold(scope text, embedder text default null, max_event_id bigint default null)
returns double precision
language plpgsql stable set search_path from current as $$
declare
    _head constant bigint := (memdb._clock(scope, null, max_event_id)).max_event_id;
begin
    return coalesce((
        select c.threshold from memdb.calibrations c
        where c.scope = threshold.scope and c.id <= _head and c.embedder is not distinct from threshold.embedder
        order by c.id desc limit 1
    ), 0.7);
end
$$;

comment on function memdb.threshold is
    'The evidence that an answer needs in this scope with this model (null: none): as calibrated, or the default.';
