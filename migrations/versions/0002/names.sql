-- Private names that say what the things are. In a block, since Citus would send its workers the whole script.
do $$
begin
    alter table memdb.folds rename to derivations;
    alter table memdb.derivations rename constraint folds_pkey to derivations_pkey;
    alter table memdb.derivations rename column insight_id to derived_id;
    alter table memdb.texts rename column folded to normalized;

    alter type memdb._standing rename to _span_summary;
    alter type memdb._box rename to _two_clock_range;
    alter type memdb._lens rename to _visibility;
    alter type memdb._clue rename to _query_part;
    alter type memdb._query_part rename attribute kin to prefix;
    alter type memdb._match rename attribute clue to part;
end
$$;
