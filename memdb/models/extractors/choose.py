"""From a setting to an extractor."""

import os

from memdb.errors import InvalidInputError
from memdb.models.endpoint import split_address
from memdb.models.extractors.chat import ChatExtractor
from memdb.models.extractors.local.extractor import LocalExtractor
from memdb.models.extractors.protocol import Extractor


def extractor_from(setting: "Extractor | str | None") -> Extractor:
    """Resolve `local` or `http://host/v1#model`. None is $MEMDB_EXTRACTOR, else `local`. An object is only checked."""
    if setting is None or (isinstance(setting, str) and setting == "default"):
        setting = os.environ.get("MEMDB_EXTRACTOR") or "local"
    if not isinstance(setting, str):
        if not (isinstance(getattr(setting, "name", None), str) and callable(getattr(setting, "extract", None))):
            raise InvalidInputError(f"the extractor {type(setting).__name__} needs a name and a method extract(lesson)")
        return setting
    if setting in ("local", "default"):
        return LocalExtractor()
    if setting.startswith(("http://", "https://")):
        url, model = split_address(setting)
        return ChatExtractor(model, url, api_key=os.environ.get("MEMDB_EXTRACTOR_API_KEY"))
    raise InvalidInputError("that is no extractor", "Use local, or an endpoint and its model: http://host/v1#model.")
