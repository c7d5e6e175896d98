"""A second look at long cards. One vector for a whole text says little of a fact that it mentions in passing."""

import re

from memdb.client import embedding
from memdb.models.embedders.protocol import Embedder
from memdb.results import Hit

LONG_TEXT = 2000
CARDS = 3
SENTENCES = 4  # of each card


def worth_a_second_look(hits: list[Hit]) -> list[Hit]:
    if not all(hit.is_unsure for hit in hits):
        return []
    return [hit for hit in hits[:10] if len(hit.text) > LONG_TEXT and hit.coverage > 0][:CARDS]


def sentence_similarities(
    embedder: Embedder, query: str, query_vector: list[float], hits: list[Hit]
) -> dict[str, float]:
    """For each card's id, the cosine between the query and the nearest of its likely sentences."""
    import numpy as np

    asked, similarities = np.array(query_vector), {}
    for hit in hits:
        sentences = _likely_sentences(query, hit.text)
        vectors = np.array(
            [v.to_list() for v in embedding.document_vectors(embedder, sentences, [None] * len(sentences))]
        )
        cosines = vectors @ asked / np.linalg.norm(vectors, axis=1) / np.linalg.norm(asked)
        similarities[str(hit.id)] = round(float(cosines.max()), 4)
    return similarities


def _likely_sentences(query: str, text: str) -> list[str]:
    """Those that share most with the query, by the words that are rare in the text."""

    def stems(words: str) -> set[str]:
        return {word[:4] for word in re.findall(r"\w{3,}", words.lower())}

    asked = stems(query)
    shared = {sentence: stems(sentence) & asked for sentence in re.split(r"(?<=[.!?])\s+|\n", text) if sentence.strip()}
    rarity = {stem: 1 / max(sum(stem in each for each in shared.values()), 1) for stem in asked}
    return sorted(shared, key=lambda sentence: -sum(rarity[stem] for stem in sorted(shared[sentence])))[:SENTENCES]
