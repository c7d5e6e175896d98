-- One row. Every call of a client reads it first, so an upgrade can hold calls back by locking it.
create table memdb.schema_state (
    revision      text not null,
    oldest_client text not null  -- the oldest revision whose clients this schema serves
);
grant select on memdb.schema_state to public;

-- The scopes whose texts and postings are still to be made anew. See memdb.rebuild.
create table memdb.rebuilds (
    scope    text collate "C" primary key,
    after_id bigint not null default 0,  -- the cards up to this id are done
    last_id  bigint                      -- and those past this one were written after the rebuild began
);

-- The functions that the installer made. It leaves any other function in the schema alone.
create table memdb.installed_functions (
    name     text primary key,
    old_name text  -- of one that was set aside, and is kept only while something depends on it
);

-- Those of revision 0001, which kept no list.
insert into memdb.installed_functions (name)
select distinct p.proname from pg_proc p
where p.pronamespace = 'memdb'::regnamespace and p.proname = any ('{
    _adopt_embedder, _adopt_for_all_workers, _adopt_graphs, _append_card, _append_event, _append_link, _append_links,
    _append_stub, _append_tombstone, _asking_words, _asks_about_then, _authorize, _await_lull, _before_delegating,
    _begin_reembedding, _bm25, _build_graphs, _calendar_range, _caller, _cancel_reembedding, _card, _cards_ever,
    _check_count, _check_document_time, _check_embedder, _check_expected, _check_ids, _check_json, _check_key,
    _check_labels, _check_next_embedder, _check_pin, _check_query, _check_scope, _check_search, _check_statement,
    _check_text, _check_time, _checked_card, _checked_grantee, _claim_pass, _clock, _clue_for, _clues, _content,
    _covers, _create_graphs, _create_next_vectors, _default_settings, _definers, _derive, _document_thread,
    _drowsy_cards, _end_pass, _ensure_graphs, _erase, _erase_staged, _erase_tending, _events, _evidence,
    _existing_card, _expanded, _export, _faults, _fill_vectors, _fold, _fold_cards, _fold_cluster, _follow_erasure,
    _frequency, _fuse, _goal_cards, _granted_scopes, _half_life, _half_lives, _has_graphs, _has_grown, _hash,
    _held_since, _hold_writers, _holder, _holds_lock, _horizon, _imported, _index_texts, _insights_first,
    _insights_of, _intact_card, _is_distributed, _is_erasing, _is_forgotten, _is_identifier, _is_large, _is_quantized,
    _is_reembedding, _is_retracted, _is_time, _is_unit, _is_visible, _keep_receipt, _known_settings, _leads, _lend,
    _lens_for, _link_records, _links_of, _lock, _looking_back, _mark_staged, _marked_current, _marks, _match_graphs,
    _may_name_time, _nearest, _nearest_in_the_past, _needle_matches, _neighbours, _new_id, _new_ids, _outline,
    _overrides, _passage_drafts, _passage_key, _passage_keys, _passage_vectors, _passages, _passages_to_embed,
    _passes_filters, _period_for, _permits, _place, _point, _posts, _preferred, _rank, _recall, _record_uses,
    _rederive, _rederive_spans, _reembedding, _refuse_change, _refuse_unknown_document, _release_pass, _remember_many,
    _replace_vectors, _replay, _respan, _respelled, _restand, _restand_staged, _restore, _restore_event,
    _restored_card, _restored_vector, _reused_vectors, _root, _rounded, _saturation, _says_the_same, _seize,
    _settings, _settle, _share_with, _shares, _shelves, _shows, _shows_span, _shows_vector, _skeleton, _sources_end,
    _stage_vectors, _standings, _stands_in, _stands_whole, _stated_links, _statuses, _store_vectors, _strength,
    _substring_channel, _summary, _switch_embedder, _take_charge, _tended, _term_matches, _terms, _text_channel,
    _threshold, _tidy, _time_phrases, _timeliness, _troubled_passes, _true_spans, _turns_before, _uncovered,
    _unembedded, _unfold, _unit_of, _unit_vector, _unspaced, _unstaged, _valences, _vector_channel, _visible_version,
    _walk, _walk_pays, _was_undone, _weigh_turns, _weighed, _with_evidence, _with_insights, _word_number, _words,
    _write, changes, clusters, configure, consolidate, delete_document, documents, effective, erase_card,
    erase_document, erase_key, erase_scope, feedback, forget, get, grant_access, graph, head, history, index_document,
    link, match_documents, notify_channel, read_document, read_time, reinforce, remember, repair, retract,
    revoke_access, scopes, search, search_scopes, set_notify, set_threshold, settings, sleep, stats, status,
    threshold, unlink, valence, verify, why_not, widen
}');
