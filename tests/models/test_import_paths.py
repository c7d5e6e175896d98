import subprocess
import sys
from importlib import import_module

import pytest

RELEASED = {
    "embedders": ["DEFAULT_MODEL", "Embedder", "LocalEmbedder", "OpenAIEmbedder", "embedder_from"],
    "judges": ["ChatJudge", "Judge", "LocalJudge", "MalformedReplyError", "Panel", "Task"],
    "rerankers": ["DEFAULT_RERANKER", "LocalReranker", "Reranker"],
    "summarizers": ["ChatSummarizer", "Summarizer"],
}


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_are_where_they_were(module):
    public, inner = import_module(f"memdb.{module}"), import_module(f"memdb.models.{module}")
    for name in RELEASED[module]:
        assert name in public.__all__
        assert getattr(public, name) is getattr(inner, name)


def test_importing_memdb_gives_those_modules_and_nothing_heavy():
    program = f"import sys, memdb; [getattr(memdb, module) for module in {list(RELEASED)}]; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"ctranslate2", "httpx", "huggingface_hub", "numpy", "tokenizers"} & set(imported)
