-- What ranking and the profile need to know of a card: the columns of memdb.texts that follow its terms.
create or replace function memdb._describe(
    card memdb.card, normalized text,
    out length integer, out wording integer, out speaker text, out subject text, out cues text[], out profile_rank real
)
language plpgsql immutable as $$
declare
    _is_learned constant boolean := memdb._is_learned(card.key) and card.sources <> '{}';
    _said text := normalized;
begin
    speaker := case when card.thread is not null or _is_learned then memdb._normalize(left(card.metadata ->> 'speaker', 100)) end;
    if starts_with(normalized, speaker || ': ') then
        _said := substr(normalized, length(speaker) + 3);
    end if;
    length := length(normalized);
    -- The same for cards that differ only in their numbers.
    wording := ('x' || left(encode(sha256(convert_to(translate(normalized, '0123456789', ''), 'UTF8')), 'hex'), 8))::bit(32)::integer;
    subject := memdb._subject(_said);
    cues := memdb._cues(_said) || case when _is_learned then '{learned}'::text[] end;
    profile_rank := memdb._profile_rank(card);
end
$$;
