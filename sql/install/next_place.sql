-- An unfinished change of model has a copy of memdb._place, which has to follow it. See memdb._create_next_vectors.
do $$
begin
    if memdb._is_reembedding() then
        drop function if exists memdb._next_place;
        execute regexp_replace(replace(pg_get_functiondef('memdb._place'::regproc), 'memdb.vectors', 'memdb.next_vectors'),
                               '\m_place\M', '_next_place', 'g');
    end if;
end
$$;
