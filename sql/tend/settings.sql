-- Every setting, with its default and its range.
create or replace function memdb._known_settings()
returns table (name text, fallback jsonb, lowest numeric, highest numeric)
language sql immutable as $$
    values ('decay',              'true'::jsonb, null::numeric, null::numeric),
           ('half_life_days',     '90',          0.001,         100000),
           ('link_similarity',    '0.8',         0,             1),
           ('outcome_similarity', '0.5',         0,             0.99),
           ('sleep_similarity',   '0.85',        0,             1),
           ('sleep_min_cards',    '3',           2,             50),
           ('sleep_window_days',  '7',           0.001,         100000),
           ('sleep_every_hours',  '24',          0,             100000),
           ('timezone',           '"UTC"',       null,          null)
$$;

-- Immutable, so that a cached plan holds it as a constant.
create or replace function memdb._default_settings() returns jsonb
language sql immutable as $$
    select jsonb_object_agg(name, fallback) from memdb._known_settings()
$$;

create or replace function memdb._changed_settings(scope text, head bigint) returns jsonb
language plpgsql stable as $$
declare
    _settings jsonb;
begin
    select c.settings into _settings from memdb.configurations c
    where c.scope = _changed_settings.scope and c.id <= head order by c.id desc limit 1;
    return coalesce(_settings, '{}');
end
$$;

create or replace function memdb._settings(scope text, head bigint) returns jsonb
language sql stable as $$
    select memdb._default_settings() || memdb._changed_settings(scope, head)
$$;

create or replace function memdb.settings(scope text, max_event_id bigint default null) returns jsonb
language plpgsql stable security definer set search_path from current
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
begin
    return memdb._settings(scope, (memdb._clock(scope, null, max_event_id)).max_event_id);
end
$$;

comment on function memdb.settings is 'The scope''s settings for decay, links, valence, sleep and the time zone, defaults included.';
