"""What a client did and was told. Each entry is a single write to a file, so it outlives a kill."""

import json
from pathlib import Path
from typing import Any


class Diary:
    def __init__(self, folder: Path, name: str) -> None:
        self._file = folder / f"{name}.jsonl"

    def note(self, *entry: object) -> None:
        with self._file.open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps(entry)}.".encode())

    def entries(self, kind: str) -> list[list[Any]]:
        """An entry that lacks its full stop was cut short, and does not count."""
        lines = self._file.read_text().splitlines() if self._file.exists() else []
        return [json.loads(line[:-1])[1:] for line in lines if line.startswith(f'["{kind}"') and line.endswith("].")]
