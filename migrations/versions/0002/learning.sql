-- In a block, since Citus would send its workers the whole script.
do $$
begin
    -- The 'learn' events: which extractor read which turn, and the facts that the turn stated or repeated.
    -- It holds no words, and outlives an erasure, so that what was erased is not learned again.
    create table memdb.readings (
        scope     text collate "C" not null,
        card_id   bigint not null,
        id        bigint not null,
        extractor text not null,
        fact_ids  bigint[] not null,
        primary key (scope, card_id, id)
    );
    create index readings_by_event on memdb.readings (scope, id) where extractor is not null;

    -- As with has_threads and is_tended, the newest event tells a search whether to look for readings at all.
    alter table memdb.events add column has_learned boolean not null default false;
    alter type memdb._visibility add attribute has_learned boolean;

    -- Lower comes first in memdb.profile, and null is not in it.
    alter table memdb.texts add column profile_rank real;
    create index texts_in_profile on memdb.texts (scope, profile_rank, card_id desc) where profile_rank is not null;

    create index cards_insights on memdb.cards (scope, id) where kind = 'insight';

    -- From now on, a card under learned/ goes with its sources.
    insert into memdb.derivations (scope, fact, source_id, derived_id)
    select distinct c.scope, s.fact, s.id, c.id
    from memdb.cards c join memdb.cards s on s.scope = c.scope and s.id = any (c.sources)
    where c.key like 'learned/%' and c.kind <> 'insight';
end
$$;
