-- How much the occurrences of one of a part's forms count.
create or replace function memdb._form_weight(part memdb._query_part, form text) returns double precision
language sql immutable as $$
    select case when form = part.pattern then 1 when form = any (part.variants) then 0.8 else 0.5::float end
$$;

-- BM25's term frequency part, with k1 = 0.9 and b = 0.75.
create or replace function memdb._saturation(frequency double precision, relative_length double precision)
returns double precision
language sql immutable as $$
    select (1 + 0.9) / (1 + 0.9 * (1 - 0.75 + 0.75 * relative_length) / frequency)
$$;

-- Which of the query's terms these cards hold, in order of the parts.
create or replace function memdb._term_matches(visibility memdb._visibility, parts memdb._query_part[], card_ids bigint[])
returns memdb._match[]
language plpgsql stable as $$
begin
    return array(
        with form as materialized (
            select n as part, unnest(parts[n].forms) as term from generate_subscripts(parts, 1) n where parts[n].cards > 0
        )
        select row(
            f.part, t.card_id, t.valid_from,
            memdb._saturation(
                sum(t.occurrences[array_position(t.terms, f.term)] * memdb._form_weight(parts[f.part], f.term)), t.card_length / parts[f.part].length),
            max(case
                when f.term = parts[f.part].pattern then 1
                when f.term = any (parts[f.part].variants) then case
                    when parts[f.part].name is null or memdb._writes_as_name(visibility, t.card_id, f.term) then parts[f.part].likeness else 0 end
                -- Mali is not Malia, nor Петров Пётр, but a long name survives another ending: Postgres, PostgreSQL.
                when parts[f.part].role = 'name' and (length(parts[f.part].pattern) < 6 or right(parts[f.part].pattern, 2) in ('ов', 'ев')) then 0
                else 0.5::float
            end)
        )::memdb._match
        from unnest(card_ids) given (id),
        lateral (
            select t.card_id, t.valid_from, t.card_length, t.terms || '{}' as terms, t.occurrences
            from memdb.texts t where t.scope = visibility.scope and t.card_id = given.id limit 1
        ) t
        join form f on f.term = any (t.terms)
        group by f.part, t.card_id, t.valid_from, t.card_length
        order by f.part
    );
end
$$;

-- Which of the query's parts the cards of the shortlist hold, in order of the parts.
create or replace function memdb._matches_of(
    visibility memdb._visibility, parts memdb._query_part[], needle_matches memdb._match[], shortlist memdb._ranked[]
) returns memdb._match[]
language plpgsql stable as $$
declare
    _card_ids constant bigint[] := array(select r.card_id from unnest(shortlist) r);
begin
    if needle_matches <> '{}' then
        needle_matches := array(select m from unnest(needle_matches) m where m.card_id in (select unnest(_card_ids)) order by m.part);
    end if;
    return memdb._term_matches(visibility, parts, _card_ids) || needle_matches;
end
$$;

-- Bill may be William, but the gas bill is not. A card without any capital gets the benefit of the doubt.
create or replace function memdb._writes_as_name(visibility memdb._visibility, card_id bigint, term text) returns boolean
language plpgsql stable as $$
declare
    _card record;
    _names text;
begin
    select c.text, c.key into _card from memdb.cards c where c.scope = visibility.scope and c.id = card_id;
    _names := concat_ws(' ', memdb._key_words(_card.key), (
        select memdb._normalize(string_agg(word, ' ')) from string_to_table(_card.text, ' ') word where word <> lower(word)
    ));
    return _card.text = lower(_card.text) or exists (select from memdb._terms(_names) t where t.term = _writes_as_name.term collate "default");
end
$$;
