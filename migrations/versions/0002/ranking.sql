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
        add column relations text[] collate "C",
        add column asks boolean,
        add column speaks_of_self boolean,
        add column tells_time boolean,
        add column tells_change boolean,
        add column tells_event boolean,
        add column denies boolean,
        add column adds boolean,
        add column is_tentative boolean,
        add column is_one_of_many boolean,
        add column is_learned boolean,
        add column is_insight boolean;

    alter type memdb._candidate
        add attribute rank integer,             -- in its channel
        add attribute match double precision;  -- its score, but for the favour of a time that the question names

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

    -- What a closer reading has found of a card of the shortlist.
    create type memdb._examined as (
        place             integer,
        card_id           bigint,
        subject           text,
        is_note           boolean,           -- neither a turn nor a learned fact, and not long
        statement         double precision,  -- from 1 for a note of one statement to 0 for a passage
        in_other_alphabet boolean,
        meaning           double precision,
        coverage          double precision,
        shares            double precision[],  -- its coverage, part by part
        parts             integer[],         -- the places of the question's parts that it holds
        names             integer[]          -- those of them that are names
    );

    -- Two hits, by their places, that may answer the question about the same subject.
    create type memdb._rival_pair as (
        older    integer,
        newer    integer,
        odds     double precision,  -- they are rivals if it is positive
        outdates boolean,
        in_chat  boolean,
        signals  real[]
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
