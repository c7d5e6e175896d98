-- The weight of each signal. `python -m benchmarks.fit` writes the numbers.
-- The signals of a candidate choose the shortlist. Those of a hit are added to them, and alone make its evidence.
-- Those of rivals decide whether a newer hit goes before an older one.
-- The weights for rank pass into those for rank_in_chat with the share of candidates that a user or an assistant said.
create or replace function memdb._signal_weights()
returns table (stage text, signal text, rank numeric, rank_in_chat numeric, evidence numeric)
language sql immutable as $$
    values
    ('candidate', 'fused',                     6.9,    8.0,  0.000),  -- reciprocal rank fusion of the three channels
    ('candidate', 'words',                     3.9,   -3.5,  0.000),  -- BM25, as a share of the best
    ('candidate', 'meaning',                   3.9,    9.7,  0.000),  -- similarity, between the 50th nearest card and the nearest
    ('candidate', 'share_of_words',            2.0,    0.1,  0.000),  -- BM25, as a share of the question's weight
    ('candidate', 'words_if_known',            8.8,    8.9,  0.000),  -- words, as far as any card has the question's
    ('candidate', 'similarity_gap',           18.4,   26.2,  0.000),  -- similarity, less that of the nearest card
    ('candidate', 'reply_to_match',            8.3,    4.2,  0.000),  -- the turn before it matches, and asks
    ('candidate', 'words_nearby',              4.7,    4.1,  0.000),  -- words, of the two turns on each side
    ('candidate', 'meaning_nearby',            4.3,   -0.8,  0.000),  -- meaning, of the same
    ('candidate', 'echoed',                    5.4,    8.2,  0.000),  -- meaning, of the assistant's reply to it
    ('candidate', 'words_in_thread',           5.1,   -1.0,  0.000),  -- words, of the best turn of its thread
    ('candidate', 'is_turn',                  -0.9,   -1.4,  0.000),  -- it is in a thread
    ('candidate', 'length',                    5.6,   10.4,  0.000),  -- of a turn, up to 300 characters
    ('candidate', 'asks',                     -2.4,   -0.8,  0.000),  -- a turn with a question mark
    ('candidate', 'tells_when',                5.6,    0.7,  0.000),  -- a turn that names a time, for a question of when
    ('candidate', 'named_speaker',             3.6,    3.6,  0.000),  -- the question names its speaker
    ('candidate', 'by_assistant',             -6.3,   -9.5,  0.000),  -- unless the question says "you"
    ('candidate', 'by_assistant_on_user',     -6.8,  -10.1,  0.000),  -- the same, if it says "I" or "we"
    ('candidate', 'assistant_match',           6.8,   10.3,  0.000),  -- words and meaning, of an assistant's turn
    ('candidate', 'tentative',                 0.8,   -4.6,  0.000),  -- "if", "maybe", "would"
    ('candidate', 'tells_change',              1.1,    4.0,  0.000),  -- meaning, if it says "now", "moved" or the like
    ('candidate', 'recency',                   0.6,    7.5,  0.000),  -- of a turn among the candidates, for a question about the present
    ('candidate', 'turn_in_period',            8.0,    8.0,  0.000),  -- a turn from the time that the question names
    ('candidate', 'in_short_period',           5.4,    6.2,  0.000),  -- words and meaning, of a card from that time; less for a longer one
    ('hit', 'similarity',                      3.8,    7.7,  1.000),  -- cosine to the question; without one, coverage stands in
    ('hit', 'coverage',                        1.9,    0.8,  0.700),  -- the share of the question's words that it holds
    ('hit', 'lacks_name',                     -0.4,   -1.7, -0.413),  -- a name in the question is not in it
    ('hit', 'has_identifiers',                -0.2,   -0.3,  0.352),  -- coverage, if it has every identifier asked for
    ('hit', 'other_alphabet',                  1.9,    1.9,  0.333),  -- similarity, where missing words say nothing
    ('hit', 'passage_in_other_alphabet',      -0.5,   -0.5,  0.256),  -- the same, for a passage
    ('hit', 'statement_lacks_name',           -2.7,   -2.8, -0.252),  -- a short card about someone else
    ('hit', 'statement_lacks_words',           0.5,    0.8, -0.863),  -- words that other likely cards have
    ('hit', 'statement_only_frame',           -4.1,   -4.0, -0.552),  -- it shares only the question's frame, as several others do
    ('hit', 'statement_is_subject',            3.2,    3.2,  0.000),  -- it opens with the word that those others lack
    ('hit', 'passage',                        -6.2,   -6.2, -0.430),  -- from 0 for one statement to 1 for several
    ('hit', 'passage_similarity',             -1.2,   -1.2,  0.545),  -- similarity, in a passage
    ('hit', 'passage_coverage',               -0.2,   -0.2, -0.300),  -- coverage, in a passage
    ('hit', 'passage_best_sentence',           0.5,    0.5,  0.680),  -- coverage within one of its sentences
    ('hit', 'about_user',                     -0.6,   -1.4,  0.191),  -- both speak in the first person
    ('hit', 'user_turn',                       2.7,    4.4,  0.261),  -- the user's turn, for a question that names nobody
    ('hit', 'other_person',                   -1.5,   -1.6, -0.040),  -- it is about a relative or friend, and the question is not; or the reverse
    ('hit', 'constant',                        0.0,    0.0,  0.007),  -- so that 0.7 is the threshold
    ('rivals', 'constant',                    -1.2,   -2.2,  0.000),  -- so that 0 is even odds
    ('rivals', 'closeness',                    0.0,    2.7,  0.000),  -- the cosine between the two
    ('rivals', 'shared_opening',               3.0,    3.8,  0.000),  -- the newer begins as the older does
    ('rivals', 'same_words',                   4.0,    1.7,  0.000),  -- coverage, if both hold the same words of the question
    ('rivals', 'change',                       3.2,   -0.1,  0.000),  -- the newer says "now" or "moved", or denies the older
    ('rivals', 'change_closeness',             1.2,    2.0,  0.000),  -- closeness, if it does
    ('rivals', 'similarity_lost',             -4.7,   -4.7,  0.000),  -- how much further the newer is from the question
    ('rivals', 'standing',                     1.7,    1.5,  0.000),  -- the better one's score, against the best hit's
    ('rivals', 'length',                      -0.7,   -1.0,  0.000),  -- of the newer, from 100 to 260 characters
    ('rivals', 'dialogue',                    -2.3,   -3.5,  0.000),  -- a turn by someone other than the user
    ('rivals', 'other_subject',               -0.5,    0.2,  0.000)   -- the newer opens with a word that the older lacks
$$;
