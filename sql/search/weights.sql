-- The weight of each signal. `python -m benchmarks.fit` writes the numbers.
-- The signals of a candidate choose the shortlist. Those of a hit are added to them, and alone make its evidence.
-- The weights for rank pass into those for rank_in_chat with the share of candidates that a user or an assistant said.
create or replace function memdb._signal_weights()
returns table (stage text, signal text, rank numeric, rank_in_chat numeric, evidence numeric)
language sql immutable as $$
    values
    ('candidate', 'fused', 4, 9, 0),  -- reciprocal rank fusion of the three channels
    ('candidate', 'words', 4, 0, 0),  -- BM25, as a share of the best
    ('candidate', 'meaning', 5, 10, 0),  -- similarity, between the 50th nearest card and the nearest
    ('candidate', 'share_of_words', 5, 6, 0),  -- BM25, as a share of the question's weight
    ('candidate', 'similarity_gap', 18, 24, 0),  -- similarity, less that of the nearest card
    ('candidate', 'reply_to_match', 7, 4, 0),  -- the turn before it matches, and asks
    ('candidate', 'words_nearby', 3, 2, 0),  -- words, of the two turns on each side
    ('candidate', 'meaning_nearby', 2.5, 2, 0),  -- meaning, of the same
    ('candidate', 'echoed', 8, 8, 0),  -- meaning, of the assistant's reply to it
    ('candidate', 'words_in_thread', 5, -1, 0),  -- words, of the best turn of its thread
    ('candidate', 'is_turn', -5, -5, 0),  -- it is in a thread
    ('candidate', 'length', 5, 5, 0),  -- of a turn, up to 300 characters
    ('candidate', 'asks', -2, -2, 0),  -- a turn with a question mark
    ('candidate', 'tells_when', 3, 3, 0),  -- a turn that names a time, for a question of when
    ('candidate', 'named_speaker', 3.5, 3, 0),  -- the question names its speaker
    ('candidate', 'by_assistant', -10, -10, 0),  -- unless the question says "you"
    ('candidate', 'by_assistant_on_user', -8, -8, 0),  -- the same, if it says "I" or "we"
    ('candidate', 'assistant_words', 0, 0, 0),  -- words, of an assistant's turn
    ('candidate', 'tentative', 0, -4, 0),  -- "if", "maybe", "would"
    ('candidate', 'tells_change', 0, 2, 0),  -- meaning, if it says "now", "moved" or the like
    ('candidate', 'turn_in_period', 7, 7, 0),  -- a turn from the time that the question names
    ('candidate', 'in_short_period', 6, 6, 0),  -- words and meaning, of a card from that time; less for a longer one
    ('hit', 'similarity', 0, 0, 1),  -- cosine to the question; without one, coverage stands in
    ('hit', 'coverage', 0, 0, 0.7),  -- the share of the question's words that it holds
    ('hit', 'coverage_of_known', 0, 0, 0),  -- the same, of the words that the scope has at all
    ('hit', 'best_sentence', 0, 0, 0),  -- coverage, within one sentence
    ('hit', 'lacks_name', 0, 0, -0.2),  -- a name in the question is not in it
    ('hit', 'has_identifiers', 0, 0, 0.3),  -- coverage, if it has every identifier asked for
    ('hit', 'other_alphabet', 0, 0, 0.15),  -- similarity, where missing words say nothing
    ('hit', 'statement_lacks_name', 0, 0, -0.6),  -- a short card about someone else
    ('hit', 'statement_lacks_words', 0, 0, -1),  -- words that other likely cards have
    ('hit', 'statement_only_frame', 0, 0, -0.25),  -- it shares only the question's frame, as several others do
    ('hit', 'statement_is_subject', 0, 0, 0),  -- it opens with the word that those others lack
    ('hit', 'passage', 0, 0, 0),  -- from 0 for one statement to 1 for several
    ('hit', 'passage_similarity', 0, 0, -0.25),  -- these two count otherwise in a passage
    ('hit', 'passage_coverage', 0, 0, -0.35),  -- 
    ('hit', 'passage_best_sentence', 0, 0, 0.6),  -- 
    ('hit', 'about_user', 0, 0, 0),  -- both speak in the first person
    ('hit', 'user_turn', 0, 0, 0),  -- the user's turn, for a question that names nobody
    ('hit', 'other_person', 0, 0, 0),  -- it is about a relative or friend, and the question is not; or the reverse
    ('hit', 'constant', 0, 0, 0)  -- 
$$;
