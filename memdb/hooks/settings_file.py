"""Puts memdb's hooks into one of Claude Code's settings files and takes them out, keeping all else."""

import json
import re
import shlex
import shutil
import sys
from copy import deepcopy
from pathlib import Path
from typing import Any

from memdb.errors import InvalidInputError

# Learning runs in the background, so that the next prompt does not wait for it.
EVENTS: dict[str, dict[str, Any]] = {
    "SessionStart": {"timeout": 30},
    "UserPromptSubmit": {"timeout": 30},
    "Stop": {"timeout": 300, "async": True},
}
_OURS = re.compile(r"(^|[/\\ ])memdb(\.exe)?'? hook( --scope[ =].*)?$", re.S)


def install(file: Path, scope: str | None) -> None:
    # By its whole path, since Claude Code's PATH need not have this Python's folder.
    script = Path(sys.executable).with_name("memdb")
    program = [str(script)] if script.exists() else [sys.executable, "-m", "memdb"]
    command = shlex.join([*program, "hook", *([] if scope is None else ["--scope", scope])])
    settings = _without_ours(_read(file))
    for event, options in EVENTS.items():
        group = {"hooks": [{"type": "command", "command": command, **options}]}
        settings.setdefault("hooks", {}).setdefault(event, []).append(group)
    _write(file, settings)


def uninstall(file: Path) -> bool:
    """Returns whether they were there."""
    before = _read(file)
    if is_changed := (settings := _without_ours(before)) != before:
        _write(file, settings)
    return is_changed


def _without_ours(settings: dict[str, Any]) -> dict[str, Any]:
    """What only held memdb's hooks goes with them."""
    settings = deepcopy(settings)
    events = settings.get("hooks", {})
    for event in EVENTS.keys() & events.keys():
        for group in list(events[event]):
            others = [hook for hook in group.get("hooks", []) if not _OURS.search(str(hook.get("command")))]
            if others == group.get("hooks", []):
                continue
            group["hooks"] = others
            if not others:
                events[event].remove(group)
            if not events[event]:
                del events[event]
            if not events:
                del settings["hooks"]
    return settings


def _read(file: Path) -> dict[str, Any]:
    try:
        settings = json.loads(file.read_bytes().strip() or b"{}") if file.exists() else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{file} is not JSON: {error}", "Mend it first. Nothing was changed.") from None
    events = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(events, dict) or not all(
        _are_objects(events.get(event, []))
        and all(_are_objects(group.get("hooks", [])) for group in events.get(event, []))
        for event in EVENTS
    ):
        raise InvalidInputError(
            f"{file} is not laid out as Claude Code's settings are", "Mend it first. Nothing was changed."
        )
    return dict(settings)


def _are_objects(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def _write(file: Path, settings: dict[str, Any]) -> None:
    file = file.resolve()  # A link into a repository of dotfiles stays a link.
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.memdb")
    draft.touch()
    if file.exists():
        shutil.copymode(file, draft)
    draft.write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", "utf-8", "backslashreplace")
    draft.replace(file)
