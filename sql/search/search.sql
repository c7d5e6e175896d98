create or replace function memdb.search(
    scope text, query text, embedding real[] default null, k integer default 10,
    as_of timestamptz default null, max_event_id bigint default null, channels text[] default null,
    kinds text[] default null, tags text[] default null, metadata jsonb default null,
    since timestamptz default null, before timestamptz default null, exact_scan boolean default false,
    read_time boolean default true, now timestamptz default null, embedder text default null,
    expand double precision default 0
) returns setof memdb.hit
language plpgsql stable rows 10
set search_path from current set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
    _unit constant halfvec := memdb._unit_vector(embedding);
    _present constant timestamptz := coalesce(now, (memdb._clock(scope, null, max_event_id)).present);
    _depth constant integer := greatest(k, 100);
    _period memdb.period;
    _favoured tstzrange;
    _lens memdb._lens;
    _clues memdb._clue[];
    _matches memdb._match[];
    _weights double precision[];
    _candidates memdb._candidate[];
begin
    k := coalesce(k, 10);
    channels := coalesce(channels, '{vector,text,substring}');
    perform memdb._check_search(query, embedding, k, channels, expand);
    if _unit is not null then
        perform memdb._check_embedder(embedder, cardinality(embedding));
    end if;

    if read_time is not false then
        select * into _period from memdb._period_for(query, _present, as_of, since, before);
        -- People tell of things a few days after they happen.
        _favoured := case when found then tstzrange(_period.since, _period.before + interval '72 hours') end;
    end if;
    _lens := memdb._lens_for(
        scope, coalesce(as_of, _present), max_event_id, _period.as_of, since, before, kinds, tags, metadata);

    _clues := memdb._clues(query, _period.phrase, words_too => not 'text' = any (channels) and 'substring' = any (channels));
    _clues := _clues || memdb._respellings(_lens, _clues);
    _matches := array(
        select m from memdb._term_matches(_lens, _clues) m
        union all
        select m from unnest(_clues) with ordinality c (channel, pattern, role, n),
                      memdb._needle_matches(_lens, c.n::integer, c.pattern) m
        where c.channel = 'substring'
    );
    _weights := memdb._weights(_lens, _clues, _matches);

    _candidates := array(
        select c from unnest('{text,substring}'::text[]) channel,
                      unnest(memdb._word_channel(channel, _clues, _weights, _matches, _depth, _favoured)) c
        where channel.channel = any (channels)
    );
    if _unit is not null and 'vector' = any (channels) then
        _candidates := _candidates || memdb._vector_channel(_lens, _unit, _depth, exact_scan is true, _favoured);
        if expand > 0 then
            _candidates := array(select c from unnest(_candidates) c where c.channel <> 'vector') || memdb._vector_channel(
                _lens, memdb._expanded(_lens, _unit, _clues, _candidates, expand), _depth, exact_scan is true, _favoured);
        end if;
    end if;

    -- At least ten, so that a hit's evidence, which looks at its rivals, is the same for any k.
    return query
    with f as materialized (select * from memdb._fuse(_lens, _clues, memdb._lend(_lens, _candidates), greatest(k, 10)))
    select c.*, f.score, f.vector_rank, f.text_rank, f.substring_rank, e.similarity, e.coverage, e.evidence,
           _lens.earlier is null and _lens.as_of = _present or exists (
               select from memdb.spans s
               where s.scope = c.scope and s.card_id = c.id and s.since <= _present and _present < s.until
                 and _lens.max_event_id between s.known_from and s.known_until - 1
           )
    from f
    join memdb._evidence(_lens, array(select card_id from f), query, _unit, _clues, _weights, _matches) e using (card_id),
    memdb._card(_lens.scope, f.card_id) c
    order by f.score desc, f.card_id desc limit k;
end
$$;

comment on function memdb.search is
    'The k best visible cards by vector, full text and substring. It never abstains: judge by evidence, not by score.';
