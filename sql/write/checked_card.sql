-- A draft with its defaults filled in, or an error that names what is wrong with it.
create or replace function memdb._checked_card(card memdb.card) returns memdb.card
language plpgsql stable as $$
begin
    card.kind := coalesce(card.kind, 'fact');
    card.tags := coalesce(card.tags, '{}');
    card.metadata := coalesce(card.metadata, '{}');
    card.importance := coalesce(card.importance, 0.5);
    card.sources := coalesce(card.sources, '{}');
    card.valid_until := nullif(card.valid_until, 'infinity');

    perform memdb._check_statement(card.text),
            case when card.key is not null then memdb._check_key(card.key) end,
            memdb._check_text('kind', card.kind, memdb._longest('kind')),
            memdb._check_text('thread', card.thread, memdb._longest('thread')),
            case when card.value is not null then memdb._check_json('value', card.value, 10000000) end,
            case when card.metadata <> '{}' then memdb._check_json('metadata', card.metadata, 1000000) end,
            case when card.tags <> '{}' then memdb._check_labels('tags', card.tags) end,
            memdb._check_time('valid_from', card.valid_from),
            memdb._check_time('valid_until', card.valid_until);

    if jsonb_typeof(card.metadata) <> 'object' then
        raise exception 'metadata is a JSON %, not an object', jsonb_typeof(card.metadata)
            using errcode = 'MD001', hint = 'Pass names and values; any other JSON belongs in value.';
    elsif card.metadata -> 'decay_rate' not between '0' and '1000' then
        raise exception 'decay_rate in metadata is %', card.metadata -> 'decay_rate'
            using errcode = 'MD001', hint = 'Pass a number from 0, to never fade, to 1000. The default is 1.';
    elsif card.importance not between 0 and 1 then
        raise exception 'importance is %', card.importance
            using errcode = 'MD001', hint = 'Pass a number from 0 to 1.';
    end if;
    if card.sources <> '{}' then
        perform memdb._check_ids('sources', card.sources, 1000);
        perform memdb._existing_card(card.scope, source) from unnest(card.sources) source;
    end if;
    return card;
end
$$;
