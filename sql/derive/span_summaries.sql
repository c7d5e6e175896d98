-- Sums up each card's spans. Most cards have one, which a later version may cut short once.
create or replace function memdb._span_summaries(scope text, card_ids bigint[]) returns memdb._span_summary[]
language plpgsql stable as $$
declare
    _open constant bigint := 9223372036854775807;
    _last_write constant timestamptz := (
        select e.recorded_at from memdb.events e where e.scope = _span_summaries.scope order by e.id desc limit 1
    );
begin
    return array(
        select row(c.id, c.fact, c.key is not null, s.is_live is true, c.valid_from, case
            when s.spans = 0 then c.valid_from
            when s.spans = s.uncut then s.until
            when s.endless = 1 and s.spans = 1 then c.valid_from
            when s.endless = 1 and s.spans = 2 and s.known_from = s.ended_by then s.until
        end, coalesce(s.ended_by, c.id))::memdb._span_summary
        from unnest(card_ids) wanted (id),
        lateral (
            select c.id, c.fact, c.key, c.valid_from from memdb.cards c
            where c.scope = _span_summaries.scope and c.id = wanted.id and c.erased_by is null limit 1
        ) c,
        lateral (
            select count(*) as spans, bool_or(is_open and s.until > _last_write) as is_live,
                   count(*) filter (where is_first and is_open) as uncut,
                   count(*) filter (where is_first and not is_open and s.until = 'infinity') as endless,
                   min(s.known_until) filter (where is_first and not is_open) as ended_by,
                   min(s.until) filter (where is_open and s.since = c.valid_from) as until,
                   min(s.known_from) filter (where is_open) as known_from
            from memdb.spans s,
            lateral (select s.known_until = _open, s.known_from = c.id and s.since = c.valid_from) _ (is_open, is_first)
            where s.scope = _span_summaries.scope and s.card_id = c.id
        ) s
    );
end
$$;

-- Copies the span summary of cards whose spans have changed to their postings and vectors.
create or replace function memdb._copy_span_summaries(scope text, card_ids bigint[], places boolean default true) returns void
language plpgsql as $$
declare
    _cards constant memdb._span_summary[] := memdb._span_summaries(scope, array(select distinct unnest(card_ids)));
    _card memdb._span_summary;
    _vector memdb.vectors;
begin
    perform memdb._update_postings(scope, _cards);
    foreach _card in array _cards loop
        if memdb._is_reembedding() then
            perform memdb._copy_span_summary_to_staged(scope, _card);
        end if;

        select * into _vector from memdb.vectors v where v.scope = _copy_span_summaries.scope and v.card_id = _card.card_id;
        continue when not found;
        if _vector.is_live <> _card.is_live then
            _vector.place := case when places and memdb._scope_is_large(scope)
                then memdb._place(scope, _card.fact, _card.is_live, _vector.embedding) else 'waiting' end;
        end if;
        update memdb.vectors v
        set is_live = _card.is_live, until = _card.until, ended_by = _card.ended_by, place = _vector.place
        where v.scope = _copy_span_summaries.scope and v.card_id = _card.card_id;
    end loop;
end
$$;
