"""The classifier reads the default model's vectors, whichever embedder the store has."""

import numpy as np

from memdb.models.embedders.choose import DEFAULT_MODEL, shared_local
from memdb.models.extractors.local.classifier import Floats

MOST_KEPT = 5000

_recent: dict[str, Floats] = {}  # The same known facts and examples come with lesson after lesson.


def vectors_of(texts: list[str]) -> Floats:
    found = {text: _recent.get(text) for text in texts}
    if new := [text for text, vector in found.items() if vector is None]:
        made = dict(zip(new, shared_local(DEFAULT_MODEL).embed_documents(new), strict=True))
        if len(_recent) > MOST_KEPT:
            _recent.clear()
        _recent.update(made)
        found |= made
    return np.array([found[text] for text in texts], np.float32)
