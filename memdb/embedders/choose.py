"""From a setting to an embedder."""

import os
from functools import cache

from memdb.embedders.endpoint import OpenAIEmbedder
from memdb.embedders.local import LocalEmbedder
from memdb.embedders.protocol import Embedder
from memdb.errors import InvalidInputError
from memdb.models.endpoint import split_address

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def embedder_from(setting: "Embedder | str | None") -> Embedder | None:
    """Resolve `default`, `none`, a model's name or folder, or `http://host/v1#model`. An object is only checked."""
    if setting == "default":
        setting = os.environ.get("MEMDB_EMBEDDER") or "default"
    if setting is None or (isinstance(setting, str) and setting.lower() == "none"):
        return None
    if not isinstance(setting, str):
        needs = ("name", "dimensions", "embed_documents", "embed_query")
        # Looking at the class first keeps lazy properties lazy.
        if missing := [need for need in needs if not (hasattr(type(setting), need) or hasattr(setting, need))]:
            raise InvalidInputError(f"the embedder {type(setting).__name__} has no {' and no '.join(missing)}")
        return setting
    if setting.startswith(("http://", "https://")):
        url, model = split_address(setting)
        return OpenAIEmbedder(model, url, api_key=os.environ.get("MEMDB_EMBEDDER_API_KEY"))
    return _shared_local(DEFAULT_MODEL if setting == "default" else setting)


@cache
def _shared_local(model: str) -> LocalEmbedder:
    """One loaded model a process, however often it connects."""
    return LocalEmbedder(model)
