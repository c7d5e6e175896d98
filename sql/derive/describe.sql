-- What ranking and the profile need to know of a card: the columns of memdb.texts that follow its terms.
create or replace function memdb._describe(
    card memdb.card, normalized text, terms text[],
    out length integer, out wording integer, out speaker text, out subject text, out relations text[], out asks boolean,
    out speaks_of_self boolean, out tells_time boolean, out tells_change boolean, out tells_event boolean, out denies boolean,
    out adds boolean, out is_tentative boolean, out is_one_of_many boolean, out is_learned boolean, out is_insight boolean,
    out profile_rank real
)
language plpgsql immutable as $$
declare
    _said text := normalized;
    _cues text[];
begin
    is_learned := coalesce(memdb._is_learned(card.key) and card.sources <> '{}', false);
    is_insight := card.kind = 'insight';
    speaker := case when card.thread is not null or is_learned then memdb._normalize(left(card.metadata ->> 'speaker', 100)) end;
    if starts_with(normalized, speaker || ': ') then
        _said := substr(normalized, length(speaker) + 3);
    end if;
    length := length(normalized);
    -- The same for cards that differ only in their numbers.
    wording := ('x' || left(encode(sha256(convert_to(translate(normalized, '0123456789', ''), 'UTF8')), 'hex'), 8))::bit(32)::integer;
    subject := memdb._subject(_said);
    if memdb._word_set(memdb._relation_terms()) ?| terms then
        relations := array(select term from unnest(terms) term where term = any (memdb._relation_terms()) order by term collate "C");
    end if;
    is_one_of_many := memdb._word_set(memdb._plural_terms()) ?| terms;
    _cues := memdb._cues(_said);
    asks := 'asks' = any (_cues);
    speaks_of_self := 'first_person' = any (_cues);
    tells_time := 'time' = any (_cues);
    tells_change := 'change' = any (_cues);
    tells_event := 'event' = any (_cues);
    denies := 'negation' = any (_cues);
    adds := 'addition' = any (_cues);
    is_tentative := 'tentative' = any (_cues);
    profile_rank := memdb._profile_rank(card);
end
$$;
