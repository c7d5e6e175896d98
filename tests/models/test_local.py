import numpy as np
import pytest

import memdb
from tests.models.tiny import tiny_model


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("memdb.models.source.cache_folder", lambda: tmp_path / "cache")


@pytest.mark.parametrize("dtype", ["BF16", "F16"])
def test_half_precision_weights_give_the_same_vectors(tmp_path, dtype):
    full, half = (
        memdb.LocalEmbedder(tiny_model(tmp_path / kind, kind)).embed_documents(["cats purr", "ships sail"])
        for kind in ("F32", dtype)
    )
    assert np.array_equal(full, half)
    assert not np.allclose(*full)
