"""The project that a folder belongs to."""

import hashlib
import subprocess
from pathlib import Path

LONGEST_PATH = 220  # so that the name of its scope fits


def scope_of(folder: Path) -> str:
    """The same from every folder and worktree of a repository. Outside one, each folder has its own."""
    shared = _ask_git(folder, "--git-common-dir")
    root = folder.resolve() if shared is None else shared.parent if shared.name == ".git" else shared
    path = str(root).encode(errors="backslashreplace").decode()
    if len(path) > LONGEST_PATH:
        path = f"{hashlib.sha256(path.encode()).hexdigest()[:16]}…{path[-LONGEST_PATH:]}"
    return f"project:{path}"


def root_of(folder: Path) -> Path:
    return _ask_git(folder, "--show-toplevel") or folder


def _ask_git(folder: Path, question: str) -> Path | None:
    try:
        asked = subprocess.run(
            ["git", "rev-parse", question],
            cwd=folder,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            check=False,
        )
    except FileNotFoundError:  # There is no git, or no such folder any more.
        return None
    return (folder / asked.stdout.rstrip("\n")).resolve() if asked.returncode == 0 else None
