"""What the hooks know of each session between events, and their log of failures."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from memdb._folders import home_folder
from memdb.results.display import shortened
from memdb.results.preflight import Check

KEPT_DAYS = 30
KEPT_FAILURES = 100


@dataclass(frozen=True)
class Session:
    """Events overlap, so each thing that is known has a file of its own."""

    folder: Path

    @classmethod
    def named(cls, store: str, session_id: str) -> "Session":
        """`store` tells the database and the scope from others."""
        return cls(_folder() / _digest(store) / _digest(session_id))

    def others(self) -> Iterator["Session"]:
        return (Session(folder) for folder in sorted(self.folder.parent.glob("*")) if folder != self.folder)

    def read(self, name: str, default: Any = None) -> Any:
        try:
            return json.loads((self.folder / name).read_bytes())
        except FileNotFoundError:
            return default

    def write(self, name: str, value: object) -> None:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{name}.{time.time_ns()}"
        draft.write_text(json.dumps(value))
        draft.replace(self.folder / name)

    def discard_if_old(self) -> None:
        with suppress(FileNotFoundError):  # Another session may be at it too.
            if time.time() - self.folder.stat().st_mtime > KEPT_DAYS * 86400:
                for file in self.folder.iterdir():
                    file.unlink()
                self.folder.rmdir()


def log_failure(event_name: str, message: str) -> None:
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    line = (
        f"{datetime.now(UTC).isoformat(timespec='seconds')} {event_name}: {shortened(' '.join(message.split()), 500)}"
    )
    _log().write_text("\n".join([*_failures(), line][-KEPT_FAILURES:]) + "\n", "utf-8", "backslashreplace")


def recent_failures() -> Check | None:
    """For `memdb doctor`."""
    week_ago = (datetime.now(UTC) - timedelta(days=7)).isoformat()
    if not (recent := [line for line in _failures() if line > week_ago]):
        return None
    detail = f"failures in the last week: {len(recent)}; the latest, {recent[-1]}"
    return Check(
        "hooks", "warning", detail, f"Missed turns are learned once it is mended. Delete {_log()} to clear this."
    )


def _failures() -> list[str]:
    return _log().read_text("utf-8", "replace").splitlines() if _log().exists() else []


def _folder() -> Path:
    return home_folder() / "hooks"


def _log() -> Path:
    return _folder() / "failures.log"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:20]
