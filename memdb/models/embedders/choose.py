"""From a setting to an embedder."""

import os
from functools import cache

from memdb.errors import InvalidInputError
from memdb.models.arguments import as_name
from memdb.models.embedders.endpoint import OpenAIEmbedder
from memdb.models.embedders.local import LocalEmbedder
from memdb.models.embedders.protocol import Embedder
from memdb.models.endpoint import split_address

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def embedder_from(setting: "Embedder | str | None") -> Embedder | None:
    """Resolve `default`, `none`, a model's name or folder, or `http://host/v1#model`. An object is only checked."""
    if isinstance(setting, str) and as_name("the embedder setting", setting) == "default":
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
        return _at_endpoint(setting)
    return shared_local(DEFAULT_MODEL if setting == "default" else setting)


def _at_endpoint(address: str) -> OpenAIEmbedder:
    url, model = split_address(address)
    prefixes = os.environ.get("MEMDB_EMBEDDER_PREFIXES", "").lower()
    if prefixes not in ("", "none"):
        raise InvalidInputError("MEMDB_EMBEDDER_PREFIXES must be `none`, or not set")
    prefix = "" if prefixes == "none" else None
    key = os.environ.get("MEMDB_EMBEDDER_API_KEY")
    return OpenAIEmbedder(model, url, api_key=key, query_prefix=prefix, document_prefix=prefix)


@cache
def shared_local(model: str) -> LocalEmbedder:
    """One loaded model a process, however often it connects."""
    return LocalEmbedder(model)
