"""A model's files, in a folder or on Hugging Face, and the converted copy in the cache."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from memdb._folders import cache_folder
from memdb.errors import MemdbError, ModelError
from memdb.models.arguments import as_name_or_path
from memdb.models.forks import delaying_forks
from memdb.models.runtime.supported import Describe, check_architecture

WEIGHTS = "model.safetensors"
DESCRIPTIONS = [
    "config.json",
    "tokenizer.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
]
CONVERSION_FORMAT = 1


class ModelSource:
    """`check` may refuse the model by its name and its JSON files, before the weights are fetched."""

    def __init__(self, model: str | os.PathLike[str], check: Callable[[str, Describe], object] | None = None) -> None:
        model = as_name_or_path("model", model)
        try:
            folder = Path(model).expanduser()
            self._folder = folder.resolve() if folder.is_dir() else None
            self.name = model if self._folder is None else f"{self._folder.name}@{_fingerprint(self._folder)}"
        except (OSError, RuntimeError) as error:
            raise ModelError(f"the model folder {model[:200]} cannot be read: {str(error)[:100]}") from error
        if self._folder is None and model.startswith(("/", ".", "~")):
            raise ModelError(f"the model folder {model} does not exist")
        self._check = check
        self._converted = cache_folder() / f"models-{CONVERSION_FORMAT}" / self.name.replace("/", "--")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Goes around all loading and running of the model."""
        with delaying_forks():
            try:
                yield
            except MemdbError:
                raise
            except Exception as error:  # Damaged files fail in the ways of four libraries.
                raise ModelError(f"the model {self.name} failed: {type(error).__name__}: {error}") from error

    def converted(self) -> Path:
        """The folder that CTranslate2 loads. Once it exists, nothing touches the network."""
        if not self._converted.exists():
            from filelock import FileLock

            self._converted.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self._converted}.lock"):
                if not self._converted.exists():
                    self._convert()
        return self._converted

    def describe(self, file: str) -> Any:
        """One of the model's JSON files, or an empty dict if it has none."""
        return _read_json(self._folder or self.converted() / "source", file)

    def _convert(self) -> None:
        from memdb.models.runtime.convert import convert

        print(f"memdb: preparing the model {self.name} (once)", file=sys.stderr, flush=True)
        original = self._folder or self._download(DESCRIPTIONS)
        self._require(original, "config.json")
        check_architecture(_read_json(original, "config.json"))
        if self._check:
            self._check(self.name, partial(_read_json, original))
        self._require(original, "tokenizer.json")
        original = self._folder or self._download([WEIGHTS, *DESCRIPTIONS])
        self._require(original, WEIGHTS)
        draft = Path(f"{self._converted}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "source" / "1_Pooling").mkdir(parents=True)
        convert(original / WEIGHTS, _read_json(original, "config.json"), draft)
        for file in DESCRIPTIONS:
            if (original / file).exists():
                shutil.copyfile(original / file, draft / "source" / file)
        draft.rename(self._converted)

    def _require(self, folder: Path, file: str) -> None:
        if not (folder / file).exists():
            raise ModelError(f"the model {self.name} has no {file}", "Use a model saved with safetensors.")

    def _download(self, files: list[str]) -> Path:
        from huggingface_hub import snapshot_download

        try:
            return Path(snapshot_download(self.name, allow_patterns=files))
        except Exception as error:
            raise ModelError(
                f"could not fetch the model {self.name} from Hugging Face: {str(error).splitlines()[0]}",
                "Check the name and the network, or set MEMDB_EMBEDDER to a model's folder, or to `none`.",
            ) from error


def _read_json(folder: Path, file: str) -> Any:
    return json.loads((folder / file).read_bytes()) if (folder / file).exists() else {}


def _fingerprint(folder: Path) -> str:
    """Tell apart models in folders of one name, without reading all the weights."""
    if not (folder / WEIGHTS).is_file():
        raise ModelError(f"the model folder {folder} has no {WEIGHTS}")
    digest = hashlib.sha256()
    with (folder / WEIGHTS).open("rb") as weights:
        size = weights.seek(0, 2)
        for sample in range(256):
            weights.seek(size * sample // 256)
            digest.update(weights.read(4096))
    return digest.hexdigest()[:12]
