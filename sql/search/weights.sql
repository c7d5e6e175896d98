-- The weight of each signal. `python -m benchmarks.fit` writes the numbers.
-- The signals of a candidate choose the shortlist. Those of a hit are added to them, and alone make its evidence.
-- The weights for rank pass into those for rank_in_chat with the share of candidates that a user or an assistant said.
create or replace function memdb._signal_weights()
returns table (stage text, signal text, rank numeric, rank_in_chat numeric, evidence numeric)
language sql immutable as $$
    values
    ('candidate', 'fused',                     5.1,    5.2,  0.000),  -- reciprocal rank fusion of the three channels
    ('candidate', 'words',                     7.4,   -0.9,  0.000),  -- BM25, as a share of the best
    ('candidate', 'meaning',                   4.6,   12.6,  0.000),  -- similarity, between the 50th nearest card and the nearest
    ('candidate', 'share_of_words',            5.6,    3.3,  0.000),  -- BM25, as a share of the question's weight
    ('candidate', 'similarity_gap',           17.2,   24.5,  0.000),  -- similarity, less that of the nearest card
    ('candidate', 'reply_to_match',            8.4,    4.5,  0.000),  -- the turn before it matches, and asks
    ('candidate', 'words_nearby',              4.2,    2.0,  0.000),  -- words, of the two turns on each side
    ('candidate', 'meaning_nearby',            4.4,    0.1,  0.000),  -- meaning, of the same
    ('candidate', 'echoed',                    6.6,   10.0,  0.000),  -- meaning, of the assistant's reply to it
    ('candidate', 'words_in_thread',           5.5,   -0.3,  0.000),  -- words, of the best turn of its thread
    ('candidate', 'is_turn',                   0.2,    0.4,  0.000),  -- it is in a thread
    ('candidate', 'length',                    5.6,    8.9,  0.000),  -- of a turn, up to 300 characters
    ('candidate', 'asks',                     -2.5,   -1.3,  0.000),  -- a turn with a question mark
    ('candidate', 'tells_when',                6.0,    1.2,  0.000),  -- a turn that names a time, for a question of when
    ('candidate', 'named_speaker',             3.7,    3.7,  0.000),  -- the question names its speaker
    ('candidate', 'by_assistant',             -6.8,  -10.5,  0.000),  -- unless the question says "you"
    ('candidate', 'by_assistant_on_user',     -7.5,  -11.2,  0.000),  -- the same, if it says "I" or "we"
    ('candidate', 'assistant_words',           2.5,    3.9,  0.000),  -- words, of an assistant's turn
    ('candidate', 'tentative',                -0.0,   -5.9,  0.000),  -- "if", "maybe", "would"
    ('candidate', 'tells_change',              1.5,    6.1,  0.000),  -- meaning, if it says "now", "moved" or the like
    ('candidate', 'turn_in_period',            9.1,    9.8,  0.000),  -- a turn from the time that the question names
    ('candidate', 'in_short_period',           5.8,    7.6,  0.000),  -- words and meaning, of a card from that time; less for a longer one
    ('hit', 'similarity',                      0.0,    0.0,  1.000),  -- cosine to the question; without one, coverage stands in
    ('hit', 'coverage',                        0.0,    0.0,  0.700),  -- the share of the question's words that it holds
    ('hit', 'coverage_of_known',               0.0,    0.0,  0.000),  -- the same, of the words that the scope has at all
    ('hit', 'best_sentence',                   0.0,    0.0,  0.000),  -- coverage, within one sentence
    ('hit', 'lacks_name',                      0.0,    0.0, -0.200),  -- a name in the question is not in it
    ('hit', 'has_identifiers',                 0.0,    0.0,  0.300),  -- coverage, if it has every identifier asked for
    ('hit', 'other_alphabet',                  0.0,    0.0,  0.150),  -- similarity, where missing words say nothing
    ('hit', 'statement_lacks_name',            0.0,    0.0, -0.600),  -- a short card about someone else
    ('hit', 'statement_lacks_words',           0.0,    0.0, -1.000),  -- words that other likely cards have
    ('hit', 'statement_only_frame',            0.0,    0.0, -0.250),  -- it shares only the question's frame, as several others do
    ('hit', 'statement_is_subject',            0.0,    0.0,  0.000),  -- it opens with the word that those others lack
    ('hit', 'passage',                         0.0,    0.0,  0.000),  -- from 0 for one statement to 1 for several
    ('hit', 'passage_similarity',              0.0,    0.0, -0.250),  -- these two count otherwise in a passage
    ('hit', 'passage_coverage',                0.0,    0.0, -0.350),  -- 
    ('hit', 'passage_best_sentence',           0.0,    0.0,  0.600),  -- 
    ('hit', 'about_user',                      0.0,    0.0,  0.000),  -- both speak in the first person
    ('hit', 'user_turn',                       0.0,    0.0,  0.000),  -- the user's turn, for a question that names nobody
    ('hit', 'other_person',                    0.0,    0.0,  0.000),  -- it is about a relative or friend, and the question is not; or the reverse
    ('hit', 'constant',                        0.0,    0.0,  0.000)   -- 
$$;
