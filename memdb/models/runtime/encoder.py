"""A loaded model: text to tokens, and tokens to hidden states."""

import ctypes
import math
import os
import weakref
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from numpy.typing import NDArray

from memdb.models.runtime.source import ModelSource

TOKENS_PER_BATCH = 1024

_EMPTY_PAIR = (("", ""),) if hasattr(tokenizers.Tokenizer, "compile") else ("", "")


class Encoder:
    def __init__(self, source: ModelSource) -> None:
        folder = source.converted()
        # Aside, because the tokenizer takes as long to load, and because a thread that has used OpenMP cannot use it
        # again after a fork.
        with ThreadPoolExecutor(1) as aside:
            model = aside.submit(ctranslate2.Encoder, str(folder), intra_threads=min(4, _usable_cores()))
            self._tokenizer = _load_tokenizer(str(folder / "source" / "tokenizer.json"))
        self._model = model.result()
        _loaded.add(self)
        self.opening, self.closing = self._tokenizer.encode("").ids
        self.separator: list[int] = list(self._tokenizer.encode(*_EMPTY_PAIR).ids)[1:-1]
        config = source.describe("config.json")
        reserved = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
        self.positions: int = config["max_position_embeddings"] - reserved
        self._has_segments = config["type_vocab_size"] > 1

    def tokenize(self, text: str) -> list[int]:
        """All of the text's tokens, without the special ones around them."""
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def encode(
        self, sequences: Sequence[list[int]], second_from: int | None = None
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """Yield each sequence's index and its tokens' states, batched by length so that little is padding.

        For pairs of texts, `second_from` is where the second one starts.
        """
        waiting = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
        start = 0
        while start < len(waiting):
            batch = waiting[start : start + max(1, TOKENS_PER_BATCH // len(sequences[waiting[start]]))]
            start += len(batch)
            tokens, segments = [sequences[index] for index in batch], None
            if second_from and self._has_segments:
                segments = [[int(place >= second_from) for place in range(len(sequence))] for sequence in tokens]
            output = self._model.forward_batch(tokens, token_type_ids=segments)
            for index, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                yield index, states[: len(sequences[index])]


_loaded: weakref.WeakSet[Encoder] = weakref.WeakSet()


def _never_free_inherited() -> None:
    """Freeing a model waits for its threads, which a child lacks. Only a leaked reference outlasts Python's exit."""
    for encoder in _loaded:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(encoder))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_free_inherited)


def equal_parts(tokens: list[int], room: int) -> list[list[int]]:
    """The fewest parts that fit a window."""
    count = max(1, math.ceil(len(tokens) / room))
    return [tokens[len(tokens) * part // count : len(tokens) * (part + 1) // count] for part in range(count)]


def _load_tokenizer(path: str) -> Any:
    tokenizer = tokenizers.Tokenizer.from_file(path)
    if hasattr(tokenizer, "compile"):  # tokenizers 1.0; transformers still holds many users to 0.x
        tokenizer.truncation = tokenizer.padding = None
        return tokenizer.compile()
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _usable_cores() -> int:
    # More threads than cores would spin against each other.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
