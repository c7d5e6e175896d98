-- The times that normalized text names, in order. "From 3 March to 5 April" is one, and so is "3-5 March": both are runs.
create or replace function memdb._time_mentions(normalized text, now timestamp)
returns table (phrase text, lead text, tail text, times tsrange, is_run boolean)
language plpgsql immutable rows 1 as $$
declare
    _tense text;
    _found record;
    _is_second boolean := false;
begin
    for _found in
        select p.*, lead(p.phrase) over () as next_phrase, lead(p.tail) over () as next_tail,
               btrim(substr(lead(p.lead) over (), length(p.lead || p.phrase) + 1)) as gap
        from memdb._time_phrases(normalized) p
    loop
        if _is_second then
            _is_second := false;
            continue;
        end if;
        _tense := coalesce(_tense, memdb._tense(normalized));
        phrase := _found.phrase;
        lead := _found.lead;
        tail := _found.tail;
        times := null;
        if _found.gap in ('to', 'to the', 'through', 'thru', 'till', 'until', '-', '–', '—', 'по', 'до', 'года по', 'года до')
                and (memdb._ends_in(lead, '{from,from the,с,со}') or memdb._is_time(phrase, lead, '', _tense))
            or _found.gap in ('and', 'and the', 'и') and memdb._ends_in(lead, '{between,between the,между}')
        then
            times := memdb._joined_range(phrase, _found.next_phrase, now, _tense);
        end if;

        _is_second := times is not null;
        if _is_second then
            tail := _found.next_tail;
            phrase := substr(normalized, length(lead) + 1, length(normalized) - length(lead || tail));
        else
            -- "In the last week" is counted from now, as "last week" is not.
            if phrase like any ('{last %,next %}') and memdb._phrase_kind(phrase) = 'unit' and tail not like ' of %'
                and memdb._ends_in(lead, '{in the,over the,during the,for the,within the}')
            then
                times := memdb._stretch_range(phrase, now);
            elsif memdb._is_time(phrase, lead, tail, _tense) then
                times := memdb._local_range(phrase, now, _tense);
            end if;
        end if;
        is_run := _is_second or memdb._phrase_kind(phrase) = 'date' and memdb._says(phrase, '{по,до}');
        if times is not null then
            return next;
        end if;
    end loop;
end
$$;

-- From the start of one time to the end of another. An end that does not say which year or week is read from the other.
create or replace function memdb._joined_range(opening text, closing text, now timestamp, tense text) returns tsrange
language plpgsql immutable as $$
declare
    _from tsrange := memdb._local_range(opening, now, tense);
    _to tsrange := memdb._local_range(closing, now, tense);
begin
    if coalesce(memdb._year_in(closing), memdb._shift_in(closing)) is null and memdb._phrase_kind(closing) <> 'unit' then
        _to := memdb._local_range(closing, lower(_from), 'future');
    elsif coalesce(memdb._year_in(opening), memdb._shift_in(opening)) is null and memdb._phrase_kind(opening) <> 'unit' then
        _from := memdb._local_range(opening, upper(_to) - interval '1 second', 'past');
    end if;
    return case when lower(_from) < upper(_to) then tsrange(lower(_from), upper(_to)) end;
end
$$;
