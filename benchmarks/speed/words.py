"""Words drawn as often as English uses them."""

from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray

VOCABULARY = 50_000


def draw(random: np.random.Generator, *shape: int) -> NDArray[np.object_]:
    words, cumulative_shares = _vocabulary()
    return words[np.searchsorted(cumulative_shares, random.random(shape))]


@cache
def _vocabulary() -> tuple[NDArray[np.object_], NDArray[np.float64]]:
    words, frequencies = wordfreq.top_n_list("en", VOCABULARY), wordfreq.get_frequency_dict("en")
    cumulative = np.cumsum([frequencies[word] for word in words])
    return np.array(words, object), cumulative / cumulative[-1]
