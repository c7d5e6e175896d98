-- Whether copies of a few notes have filled a channel, so that other matches may lie beyond its end.
create or replace function memdb._is_full_of_repeats(visibility memdb._visibility, candidates memdb._candidate[], depth integer)
returns boolean
language plpgsql stable as $$
begin
    if (select count(*) < depth or count(distinct c.rank) >= 5 from unnest(candidates) c where c.channel = 'text') then
        return false;
    end if;
    return 5 > (
        select count(distinct t.normalized) from unnest(candidates) c,
        lateral (select t.normalized from memdb.texts t where t.scope = visibility.scope and t.card_id = c.card_id limit 1) t
        where c.channel = 'text'
    );
end
$$;

-- After three copies of a note, the others yield to any card that is a fair match by its words, which is the third signal.
create or replace function memdb._with_copies_last(
    visibility memdb._visibility, question memdb._question, ranked memdb._ranked[], wanted integer
) returns memdb._ranked[]
language plpgsql stable as $$
begin
    return array(
        select row(card_id, demoted, vector_rank, text_rank, substring_rank, similarity, null, null, signals)::memdb._ranked
        from (
            select n.*, round(1e4 * least(n.merit, case when n.copy > 3 then least(
                       0.25 * max(n.merit) over (), min(n.merit) filter (where n.copy <= 3 and n.signals[3] >= 0.25) over ()
                   ) - 1 + n.merit / 100 end)) / 1e4 as demoted
            from (
                select r.*, row_number() over (
                    partition by t.wording, r.signals[3], r.substring_rank, t.valid_from <@ question.favoured
                    order by t.valid_from > visibility.earlier, t.valid_from desc, r.card_id desc
                ) as copy
                from unnest(ranked) r,
                lateral (select t.wording, t.valid_from from memdb.texts t where t.scope = visibility.scope and t.card_id = r.card_id limit 1) t
            ) n
        ) d
        order by demoted desc, card_id desc limit wanted
    );
end
$$;
