import json
import shutil

import numpy as np
import pytest

import memdb
from tests.models.tiny import CONFIG, tiny_model

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.mark.parametrize("dtype", ["BF16", "F16"])
def test_half_precision_weights_give_the_same_vectors(tmp_path, dtype):
    full, half = (
        memdb.LocalEmbedder(tiny_model(tmp_path / kind, kind)).embed_documents(["cats purr", "ships sail"])
        for kind in ("F32", dtype)
    )
    assert np.array_equal(full, half)
    assert not np.allclose(*full)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", CONFIG | {"model_type": "mpnet"}, "'mpnet' cannot run locally"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "needs Dense"),
    ],
)
def test_a_model_that_cannot_run_is_refused_before_its_weights_are_fetched(tmp_path, monkeypatch, file, content, cause):
    hub, fetched = tiny_model(tmp_path / "hub"), tmp_path / "fetched"
    (hub / file).write_text(json.dumps(content))

    def download(_, allow_patterns):
        def unwanted(_, names):
            return set(names) - set(allow_patterns)

        return shutil.copytree(hub, fetched, ignore=unwanted, dirs_exist_ok=True)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(memdb.ModelError, match=cause):
        memdb.LocalEmbedder("someone/model").embed_query("cats")
    assert not (fetched / "model.safetensors").exists()

    (hub / "config.json").write_text(json.dumps(CONFIG))
    (hub / "modules.json").write_text("[]")
    assert len(memdb.LocalEmbedder("someone/model").embed_query("cats")) == CONFIG["hidden_size"]


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_file_is_a_model_error(tmp_path, file):
    folder = tiny_model(tmp_path / "damaged")
    (folder / file).write_bytes((folder / file).read_bytes()[:50])
    with pytest.raises(memdb.ModelError, match="damaged"):
        memdb.LocalEmbedder(folder).embed_query("cats")
    with pytest.raises(memdb.ModelError, match="damaged"):
        memdb.LocalReranker(folder).scores("cats", ["purr"])


def test_a_prefix_must_leave_room_for_the_text(tmp_path):
    with pytest.raises(memdb.InvalidInputError, match="no room"):
        memdb.LocalEmbedder(tiny_model(tmp_path / "model"), query_prefix="cats " * 30).embed_query("purr")
