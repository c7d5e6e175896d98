-- Each part's share of the query, or null if no part counts as evidence. An identifier says more than a word does.
create or replace function memdb._shares(parts memdb._query_part[]) returns double precision[]
language plpgsql immutable as $$
declare
    _part memdb._query_part;
    _shares double precision[] := '{}';
    _total double precision := 0;
begin
    foreach _part in array parts loop
        _shares := _shares || _part.weight * case
            when _part.role not in ('name', 'word') then 0 when _part.channel = 'substring' and _part.role = 'name' then 3 else 1
        end;
        _total := _total + _shares[cardinality(_shares)];
    end loop;
    for _n in 1 .. cardinality(_shares) loop
        _shares[_n] := _shares[_n] / nullif(_total, 0);
    end loop;
    return case when _total > 0 then _shares end;
end
$$;

-- How far a card holds a part if it has only another of its forms.
create or replace function memdb._held_in_other_form(visibility memdb._visibility, part memdb._query_part, card_id bigint, terms text[])
returns double precision
language plpgsql stable as $$
declare
    _form text;
    _held double precision := 0;
begin
    foreach _form in array part.forms loop
        continue when _form <> all (terms);
        if _form = any (part.variants) and (part.name is null or memdb._writes_as_name(visibility, card_id, _form)) then
            _held := greatest(_held, part.likeness);
        end if;
        -- Mali is not Malia, nor Петров Пётр, but a long name survives another ending: Postgres, PostgreSQL.
        if starts_with(_form, part.prefix)
            and not (part.role = 'name' and (length(part.pattern) < 6 or right(part.pattern, 2) in ('ов', 'ев')))
        then
            _held := greatest(_held, 0.5);
        end if;
    end loop;
    return _held;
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

-- The needles that the cards of the shortlist hold, as a set of 'card_id part'.
create or replace function memdb._needles_held(matches memdb._match[], shortlist memdb._ranked[]) returns jsonb
language plpgsql immutable as $$
begin
    return memdb._word_set(array(
        select m.card_id || ' ' || m.part from unnest(matches) m
        where m.held > 0 and (m.card_id in (select r.card_id from unnest(shortlist) r)) is true
    ));
end
$$;

-- A long text holds many words by chance, so those that meet in one sentence count the most.
create or replace function memdb._best_sentence_coverage(normalized text, parts memdb._query_part[], shares double precision[])
returns double precision
language plpgsql immutable as $$
begin
    return (
        select coalesce(max(covered), 0) from (
            select sum(p.share) as covered
            from regexp_split_to_table(normalized, '(?<=\w{3}[.!?])\s|\n') with ordinality s (sentence, place)
            join (
                select left(pattern, greatest(length(pattern) - 1, 4)) as start, shares[ordinality] as share
                from unnest(parts) with ordinality where shares[ordinality] > 0
            ) p on strpos(s.sentence, p.start) > 0
            group by s.place
        ) sentences
    );
end
$$;
