-- The weight of each signal. `python -m benchmarks.fit` writes the numbers.
-- The signals of a candidate choose the shortlist. Those of a hit are added to them, and alone make its evidence.
-- The weights for rank pass into those for rank_in_chat with the share of candidates that a user or an assistant said.
create or replace function memdb._signal_weights()
returns table (stage text, signal text, rank numeric, rank_in_chat numeric, evidence numeric)
language sql immutable as $$
    values
    ('candidate', 'fused',                     6.3,    7.4,  0.000),  -- reciprocal rank fusion of the three channels
    ('candidate', 'words',                     4.5,   -1.6,  0.000),  -- BM25, as a share of the best
    ('candidate', 'meaning',                   4.5,   11.3,  0.000),  -- similarity, between the 50th nearest card and the nearest
    ('candidate', 'share_of_words',            2.0,    0.6,  0.000),  -- BM25, as a share of the question's weight
    ('candidate', 'words_if_known',            8.7,    9.5,  0.000),  -- words, as far as any card has the question's
    ('candidate', 'similarity_gap',           17.5,   24.5,  0.000),  -- similarity, less that of the nearest card
    ('candidate', 'reply_to_match',            8.6,    5.0,  0.000),  -- the turn before it matches, and asks
    ('candidate', 'words_nearby',              4.6,    2.9,  0.000),  -- words, of the two turns on each side
    ('candidate', 'meaning_nearby',            4.4,    0.3,  0.000),  -- meaning, of the same
    ('candidate', 'echoed',                    6.7,   10.2,  0.000),  -- meaning, of the assistant's reply to it
    ('candidate', 'words_in_thread',           5.2,   -0.7,  0.000),  -- words, of the best turn of its thread
    ('candidate', 'is_turn',                  -0.0,   -0.0,  0.000),  -- it is in a thread
    ('candidate', 'length',                    5.6,    8.9,  0.000),  -- of a turn, up to 300 characters
    ('candidate', 'asks',                     -2.5,   -1.1,  0.000),  -- a turn with a question mark
    ('candidate', 'tells_when',                6.4,    2.9,  0.000),  -- a turn that names a time, for a question of when
    ('candidate', 'named_speaker',             3.6,    3.6,  0.000),  -- the question names its speaker
    ('candidate', 'by_assistant',             -6.5,   -9.8,  0.000),  -- unless the question says "you"
    ('candidate', 'by_assistant_on_user',     -8.5,  -12.8,  0.000),  -- the same, if it says "I" or "we"
    ('candidate', 'assistant_match',           4.6,    7.1,  0.000),  -- words and meaning, of an assistant's turn
    ('candidate', 'tentative',                 0.0,   -5.8,  0.000),  -- "if", "maybe", "would"
    ('candidate', 'tells_change',              1.4,    5.2,  0.000),  -- meaning, if it says "now", "moved" or the like
    ('candidate', 'turn_in_period',            8.5,    9.2,  0.000),  -- a turn from the time that the question names
    ('candidate', 'in_short_period',           6.0,    7.6,  0.000),  -- words and meaning, of a card from that time; less for a longer one
    ('hit', 'similarity',                      3.8,    7.8,  1.000),  -- cosine to the question; without one, coverage stands in
    ('hit', 'coverage',                        2.8,    3.4,  0.295),  -- the share of the question's words that it holds
    ('hit', 'coverage_of_known',              -1.2,   -2.8,  0.220),  -- the same, of the words that the scope has at all
    ('hit', 'best_sentence',                   1.1,    1.1, -0.110),  -- coverage, within one sentence
    ('hit', 'lacks_name',                     -0.4,   -0.6, -0.145),  -- a name in the question is not in it
    ('hit', 'has_identifiers',                 1.0,    1.3,  0.206),  -- coverage, if it has every identifier asked for
    ('hit', 'other_alphabet',                  1.9,    1.9,  0.927),  -- similarity, where missing words say nothing
    ('hit', 'statement_lacks_name',           -3.2,   -3.4, -0.400),  -- a short card about someone else
    ('hit', 'statement_lacks_words',           0.7,    0.9, -0.535),  -- words that other likely cards have
    ('hit', 'statement_only_frame',           -3.9,   -3.7, -0.374),  -- it shares only the question's frame, as several others do
    ('hit', 'statement_is_subject',            3.0,    3.0,  0.000),  -- it opens with the word that those others lack
    ('hit', 'passage',                        -6.5,   -6.5, -0.083),  -- from 0 for one statement to 1 for several
    ('hit', 'passage_similarity',             -1.4,   -1.4,  0.026),  -- these two count otherwise in a passage
    ('hit', 'passage_coverage',               -0.2,   -0.2, -0.157),  -- 
    ('hit', 'passage_best_sentence',           0.4,    0.4,  0.484),  -- 
    ('hit', 'about_user',                      0.1,   -0.1,  0.458),  -- both speak in the first person
    ('hit', 'user_turn',                       3.2,    5.0,  0.132),  -- the user's turn, for a question that names nobody
    ('hit', 'other_person',                   -2.1,   -2.1, -0.106),  -- it is about a relative or friend, and the question is not; or the reverse
    ('hit', 'constant',                       -0.0,   -0.0, -0.030)   -- 
$$;
