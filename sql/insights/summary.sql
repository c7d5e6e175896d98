-- The words that a summary may not lose, in order: numbers, identifiers and, all as 'not', negations.
create or replace function memdb._words_to_keep(text text) returns text[]
language sql immutable as $$
    select array(
        select case when is_negation then 'not' else normalized end
        from unnest(memdb._words(text)) with ordinality w (word, place), memdb._normalize(word) normalized,
        lateral (
            select normalized ~ $pattern$(?x) n't$ | ^(
                  no | not | never | none | nothing | nobody | nowhere | neither | nor | without | cannot
                | не | нет | ни | без | нельзя | ни(когда|чего|что|кто|кого|кому|где|как\w*)
            )$ $pattern$
        ) n (is_negation)
        where is_negation or word ~ '\d' or memdb._is_identifier(word)
        order by place
    )
$$;

-- What two sentences must share, in order, for one to stand for the other: the words to keep, names, and the small words
-- and signs that search ignores though they turn the sense round.
create or replace function memdb._meaning_markers(sentence text) returns text[]
language sql immutable as $$
    select memdb._words_to_keep(sentence) || array(
        select memdb._normalize(m[1]) from regexp_matches(sentence, $pattern$(?x) [<>=≠≤≥] | \m (?:
              (?<=\s)[[:upper:]]\w* | [Bb]efore | [Aa]fter | above | below | over | under | off | up | down | against | [Oo]nly
            | [Дд]о | [Пп]осле | перед | над | под | [Тт]олько | всегда | иногда | два | три
        ) \M $pattern$, 'g') m
    )
$$;

-- An extractive summary: the cards' sentences, goals first and then the newest, without those that add no word to the
-- ones kept with the same meaning markers. Where what is left dates from different days, each line says which.
create or replace function memdb._summary(scope text, card_ids bigint[]) returns text
language plpgsql stable as $$
declare
    _sentence record;
    _kept_terms jsonb := '{}';  -- the terms kept so far, for each list of markers
    _card_ids bigint[] := '{}';
    _sentences text[] := '{}';
begin
    for _sentence in
        select c.id, s.text, memdb._meaning_markers(s.text)::text as markers,
               coalesce(nullif(t.terms, '[]'), jsonb_build_array(memdb._normalize(s.text))) as terms
        from (
            select distinct on (c.text) c.id, c.text, c.kind, c.valid_from
            from unnest(card_ids) card_id, memdb._card(_summary.scope, card_id) c
            order by c.text, c.valid_from desc, c.id desc
        ) c,
        regexp_split_to_table(c.text, '(?<=\w{3}[.!?])\s+|\s*\n\s*') with ordinality s (text, place),
        lateral (select jsonb_agg(t.term) from memdb._terms(memdb._normalize(s.text)) t) t (terms)
        where s.text ~ '\S'
        order by c.kind <> 'goal', c.valid_from desc, c.id desc, s.place
    loop
        continue when _kept_terms -> _sentence.markers @> _sentence.terms;
        _kept_terms[_sentence.markers] := coalesce(_kept_terms -> _sentence.markers, '[]') || _sentence.terms;
        _card_ids := _card_ids || _sentence.id;
        _sentences := _sentences || btrim(_sentence.text);
    end loop;
    return (
        select string_agg(case when first_day = last_day then text else day || ': ' || text end, E'\n' order by place)
        from (
            select *, min(day) over () as first_day, max(day) over () as last_day from (
                select string_agg(s.text, ' ' order by s.ordinality) as text, min(s.ordinality) as place,
                       to_char((memdb._card(scope, s.id)).valid_from at time zone 'UTC', 'YYYY-MM-DD') as day
                from unnest(_card_ids, _sentences) with ordinality s (id, text)
                group by s.id
            ) cards
        ) lines
    );
end
$$;
