-- The weight of each signal. `python -m benchmarks.fit` writes the numbers.
-- The signals of a candidate choose the shortlist. Those of a hit are added to them, and alone make its evidence.
-- Those of rivals decide whether a newer hit goes before an older one.
-- The weights for rank pass into those for rank_in_chat with the share of candidates that a user or an assistant said.
create or replace function memdb._signal_weights()
returns table (stage text, signal text, rank numeric, rank_in_chat numeric, evidence numeric)
language sql immutable as $$
    values
    ('candidate', 'fused',                     8.9,    9.2,  0.000),  -- reciprocal rank fusion of the three channels
    ('candidate', 'identifier',               11.2,   11.4,  0.000),  -- it is first for an identifier or a quoted phrase
    ('candidate', 'words',                     1.4,   -3.1,  0.000),  -- BM25, as a share of the best
    ('candidate', 'meaning',                   3.6,    8.9,  0.000),  -- similarity, between the 50th nearest card and the nearest
    ('candidate', 'share_of_words',            0.3,   -1.7,  0.000),  -- BM25, as a share of the question's weight
    ('candidate', 'words_if_known',            8.1,    9.7,  0.000),  -- words, as far as any card has the question's
    ('candidate', 'similarity_gap',           16.1,   23.4,  0.000),  -- similarity, less that of the nearest card
    ('candidate', 'reply_to_match',            7.9,    4.0,  0.000),  -- the turn before it matches, and asks
    ('candidate', 'words_nearby',              3.6,    4.9,  0.000),  -- words, of the two turns on each side
    ('candidate', 'meaning_nearby',            4.3,    0.2,  0.000),  -- meaning, of the same
    ('candidate', 'echoed',                    4.5,    6.7,  0.000),  -- meaning, of the assistant's reply to it
    ('candidate', 'words_in_thread',           5.5,   -2.0,  0.000),  -- words, of the best turn of its thread
    ('candidate', 'is_turn',                   0.0,    0.3,  0.000),  -- it is in a thread
    ('candidate', 'length',                    5.4,   10.9,  0.000),  -- of a turn, up to 300 characters
    ('candidate', 'asks',                     -2.8,   -0.8,  0.000),  -- a turn with a question mark
    ('candidate', 'tells_when',                7.1,    3.0,  0.000),  -- a turn that names a time, for a question of when
    ('candidate', 'named_speaker',             3.0,    3.0,  0.000),  -- the question names its speaker
    ('candidate', 'by_assistant',             -5.7,   -8.5,  0.000),  -- unless the question says "you"
    ('candidate', 'by_assistant_on_user',     -7.6,  -11.4,  0.000),  -- the same, if it says "I" or "we"
    ('candidate', 'assistant_match',           5.4,    8.1,  0.000),  -- words and meaning, of an assistant's turn
    ('candidate', 'tentative',                 0.5,   -4.3,  0.000),  -- "if", "maybe", "would"
    ('candidate', 'tells_change',              1.0,    4.1,  0.000),  -- meaning, if it says "now", "moved" or the like
    ('candidate', 'recency',                   1.0,    6.7,  0.000),  -- of a turn among the candidates, for a question about the present
    ('candidate', 'is_learned',                1.0,    1.2,  0.000),  -- it is a learned fact
    ('candidate', 'learned_meaning',          -2.3,   -2.4,  0.000),  -- meaning, of a learned fact
    ('candidate', 'source_meaning',            7.3,   11.8,  0.000),  -- meaning, of the best turn that stated a version of it
    ('candidate', 'source_words',              3.0,    4.1,  0.000),  -- words, of the same
    ('candidate', 'source_echoed',             3.5,    5.1,  0.000),  -- echoed, of the same
    ('candidate', 'fact_matches',             -7.3,  -11.4,  0.000),  -- words and meaning, of a turn's best fact
    ('candidate', 'facts_outdated',            0.4,   -1.8,  0.000),  -- the share of a turn's facts that no longer hold
    ('candidate', 'turn_in_period',            7.1,    8.5,  0.000),  -- a turn from the time that the question names
    ('candidate', 'in_short_period',           4.8,    5.5,  0.000),  -- words and meaning, of a card from that time; less for a longer one
    ('hit', 'similarity',                      0.8,    5.0,  1.000),  -- cosine to the question; without one, coverage stands in
    ('hit', 'coverage',                        2.8,    3.2,  0.700),  -- the share of the question's words that it holds
    ('hit', 'lacks_name',                      0.1,   -0.1, -0.376),  -- a name in the question is not in it
    ('hit', 'has_identifiers',                 0.5,    0.5,  0.300),  -- coverage, if it has every identifier asked for
    ('hit', 'other_alphabet',                  2.0,    2.0,  0.148),  -- similarity, where missing words say nothing
    ('hit', 'passage_in_other_alphabet',      -0.4,   -0.4,  0.286),  -- the same, for a passage
    ('hit', 'statement_lacks_name',           -1.8,   -1.9, -0.286),  -- a short card about someone else
    ('hit', 'statement_lacks_words',          -0.8,   -0.9, -0.844),  -- words that other likely cards have
    ('hit', 'statement_only_frame',          -10.0,  -10.0, -0.551),  -- it shares only the question's frame, as several others do
    ('hit', 'statement_is_subject',            8.8,    8.8,  0.197),  -- it opens with the word that those others lack
    ('hit', 'passage',                        -5.2,   -5.2, -0.398),  -- from 0 for one statement to 1 for several
    ('hit', 'passage_similarity',             -0.4,   -0.4,  0.463),  -- similarity, in a passage
    ('hit', 'passage_coverage',                0.7,    0.7, -0.334),  -- coverage, in a passage
    ('hit', 'passage_best_sentence',           1.0,    1.0,  0.703),  -- coverage within one of its sentences
    ('hit', 'about_user',                     -0.3,   -0.6,  0.384),  -- both speak in the first person
    ('hit', 'user_turn',                       3.4,    5.2,  0.108),  -- the user's turn, for a question that names nobody
    ('hit', 'other_person',                   -0.8,   -1.0, -0.045),  -- it is about a relative or friend, and the question is not; or the reverse
    ('hit', 'constant',                        0.0,    0.0,  0.003),  -- so that 0.7 is the threshold
    ('rivals', 'constant',                    -1.7,   -2.7,  0.000),  -- so that 0 is even odds
    ('rivals', 'closeness',                    0.0,    2.5,  0.000),  -- the cosine between the two
    ('rivals', 'shared_opening',               3.2,    3.8,  0.000),  -- the newer begins as the older does
    ('rivals', 'same_words',                   4.1,    1.8,  0.000),  -- coverage, if both hold the same words of a question that asks for one fact
    ('rivals', 'broad',                       -1.0,   -1.0,  0.000),  -- the question asks for many, and the newer tells of no change
    ('rivals', 'change',                       2.8,   -0.5,  0.000),  -- the newer says "now" or "moved", or denies the older
    ('rivals', 'change_closeness',             1.9,    2.9,  0.000),  -- closeness, if it does
    ('rivals', 'similarity_lost',             -3.9,   -3.9,  0.000),  -- how much further the newer is from the question
    ('rivals', 'standing',                     2.1,    1.7,  0.000),  -- the better one's score, against the best hit's
    ('rivals', 'length',                      -0.6,   -0.8,  0.000),  -- of the newer, from 100 to 260 characters
    ('rivals', 'dialogue',                    -2.1,   -3.3,  0.000),  -- a turn by someone other than the user
    ('rivals', 'other_subject',               -0.4,    0.2,  0.000)   -- the newer opens with a word that the older lacks
$$;
