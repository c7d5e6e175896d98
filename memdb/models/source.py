"""A model's files, in a folder or on Hugging Face, and the converted copy in the cache."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from memdb._folders import cache_folder
from memdb.errors import ModelError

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
    def __init__(self, model: str) -> None:
        folder = Path(model).expanduser()
        self._folder = folder.resolve() if folder.is_dir() else None
        if self._folder is None and model.startswith(("/", ".", "~")):
            raise ModelError(f"the model folder {model} does not exist")
        self.name = model if self._folder is None else f"{self._folder.name}@{_fingerprint(self._folder)}"
        self._converted = cache_folder() / f"models-{CONVERSION_FORMAT}" / self.name.replace("/", "--")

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
        path = (self._folder or self.converted() / "source") / file
        return json.loads(path.read_bytes()) if path.exists() else {}

    def _convert(self) -> None:
        from memdb.models.convert import convert

        print(f"memdb: preparing the model {self.name} (once)", file=sys.stderr, flush=True)
        original = self._folder or self._download()
        for needed in (WEIGHTS, "config.json", "tokenizer.json"):
            if not (original / needed).exists():
                raise ModelError(f"the model {self.name} has no {needed}", "Use a model saved with safetensors.")
        draft = Path(f"{self._converted}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "source" / "1_Pooling").mkdir(parents=True)
        convert(original / WEIGHTS, json.loads((original / "config.json").read_bytes()), draft)
        for file in DESCRIPTIONS:
            if (original / file).exists():
                shutil.copyfile(original / file, draft / "source" / file)
        draft.rename(self._converted)

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        try:
            return Path(snapshot_download(self.name, allow_patterns=[WEIGHTS, *DESCRIPTIONS]))
        except Exception as error:
            raise ModelError(
                f"could not fetch the model {self.name} from Hugging Face: {str(error).splitlines()[0]}",
                "Check the name and the network, or set MEMDB_EMBEDDER to a model's folder, or to `none`.",
            ) from error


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
