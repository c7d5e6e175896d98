-- In a block, since Citus would send its workers the whole script.
do $$
begin
    alter type memdb.hit
        add attribute outdated_by bigint,  -- the newest hit that answers the same question differently
        add attribute is_unsure boolean;   -- its evidence is not well above the threshold

    alter type memdb._search_options
        add attribute threshold double precision,
        add attribute question_embedding real[],    -- of the question that goes with a pasted text
        add attribute sentence_similarities jsonb;  -- by card id, of the best sentence of a long text

    -- What ranking needs to know of a card, worked out once. memdb._describe fills these.
    alter table memdb.texts
        add column valid_from timestamptz,
        add column length integer,
        add column wording integer,
        add column thread text collate "C",
        add column speaker text collate "C",
        add column subject text collate "C",
        add column cues text[] collate "C";

    -- A candidate that has been ranked, and later read more closely.
    create type memdb._ranked as (
        card_id        bigint,
        merit          double precision,  -- the weighted sum of its signals
        vector_rank    integer,
        text_rank      integer,
        substring_rank integer,
        similarity     double precision,
        coverage       double precision,
        evidence       double precision,
        signals        real[]
    );

    -- A query, and what search has made of it.
    create type memdb._question as (
        text      text,
        cues      text[],
        parts     memdb._query_part[],
        shares    double precision[],  -- of each part; null if none counts as evidence
        unit      halfvec,
        sentence_similarities jsonb,
        period    tstzrange,
        favoured  tstzrange            -- the period, and the days in which people would still tell of it
    );
end
$$;
