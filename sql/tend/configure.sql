create or replace function memdb.configure(scope text, settings jsonb) returns bigint
language plpgsql security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
    _now constant timestamptz := memdb._lock(scope);
    _given record;
    _id bigint;
begin
    if jsonb_typeof(settings) is distinct from 'object' then
        raise exception 'settings is not a JSON object'
            using errcode = 'MD001', hint = 'Pass names and values, as in {"half_life_days": 30}.';
    end if;
    for _given in select * from jsonb_each(settings) g left join memdb._known_settings() k on k.name = g.key loop
        if _given.name is null then
            raise exception 'there is no setting %', quote_literal(left(_given.key, 80)) using errcode = 'MD001',
                hint = (select format('Use %s.', string_agg(name, ', ')) from memdb._known_settings());
        end if;
        continue when _given.value = 'null';
        if _given.name = 'timezone' then
            perform memdb._check_timezone(_given.value #>> '{}');
        elsif jsonb_typeof(_given.value) <> jsonb_typeof(_given.fallback)
            or _given.value not between to_jsonb(_given.lowest) and to_jsonb(_given.highest)
        then
            raise exception '% is %', _given.name, left(_given.value::text, 80) using errcode = 'MD001',
                hint = coalesce('Pass a number from ' || _given.lowest || ' to ' || _given.highest || '.', 'Pass true or false.');
        end if;
    end loop;
    _id := memdb._append_event(scope, 'configure', _now);
    insert into memdb.configurations values (scope, _id, jsonb_strip_nulls(memdb._changed_settings(scope, _id) || settings));
    return _id;
end
$$;

comment on function memdb.configure is
    'Changes the named settings of a scope; a JSON null restores a default. Returns the event''s id.';
