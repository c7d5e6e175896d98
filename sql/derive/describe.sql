-- What ranking needs to know of a card: the columns of memdb.texts that follow its terms.
create or replace function memdb._describe(
    normalized text, metadata jsonb, thread text,
    out length integer, out wording integer, out speaker text, out subject text, out cues text[]
)
language plpgsql immutable as $$
declare
    _said text := normalized;
begin
    speaker := case when thread is not null then memdb._normalize(left(metadata ->> 'speaker', 100)) end;
    if starts_with(normalized, speaker || ': ') then
        _said := substr(normalized, length(speaker) + 3);
    end if;
    length := length(normalized);
    -- The same for cards that differ only in their numbers.
    wording := ('x' || left(encode(sha256(convert_to(translate(normalized, '0123456789', ''), 'UTF8')), 'hex'), 8))::bit(32)::integer;
    subject := memdb._subject(_said);
    cues := memdb._cues(_said);
end
$$;
