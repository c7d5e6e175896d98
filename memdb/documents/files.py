"""Documents on disk. A file's source is its absolute path."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memdb.documents import formats
from memdb.documents.allowed import AllowList
from memdb.errors import InvalidInputError, NotFoundError

MOST_BYTES = 50 * 2**20
NOT_DOCUMENTS = (".", "~$", "node_modules", "__pycache__")  # "~$" starts the lock file of an open Word document


def absolute(name: str) -> Path:
    """A link to a file keeps its own name, as it does when its folder is indexed."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    real = Path(os.path.realpath(path))
    return real if os.path.isdir(real) else Path(os.path.realpath(path.parent), path.name)  # noqa: PTH112


def is_folder(path: Path, allowed: AllowList | None) -> bool:
    real = _real(path, allowed)
    with _translated():
        return real.is_dir()


def below(folder: Path) -> list[Path]:
    """Files of the known formats, and the folders that cannot be listed. Links to folders are not followed."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(NOT_DOCUMENTS)]
        known = (name for name in names if formats.format_of(name) and not name.startswith(NOT_DOCUMENTS))
        found.extend(Path(parent, name) for name in known)
    return sorted(path for path in found if not is_gone(path))


def is_gone(path: Path) -> bool:
    """Not if it is merely out of reach."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def read(
    path: Path, format: formats.Format | None, encoding: str | None, allowed: AllowList | None
) -> formats.Extracted:
    def opener(name: str, flags: int) -> int:
        # No link put there since the check is followed, and a pipe does not keep us waiting.
        return os.open(name, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))

    with _translated(), open(_real(path, allowed), "rb", opener=opener) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise InvalidInputError("it is not a regular file", "Save its content to one.")
        data = file.read(MOST_BYTES + 1)
    check_size(len(data))
    return formats.from_bytes(data, format or formats.format_of(path.name) or "text", encoding)


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InvalidInputError(f"it is larger than {MOST_BYTES >> 20} MB", "Split it up.")


def _real(path: Path, allowed: AllowList | None) -> Path:
    real = Path(os.path.realpath(path))
    if allowed is not None:
        allowed._check_path(real)
        # Past a loop of links realpath stops resolving, and only drops each "..".
        if real != Path(os.path.realpath(real)):
            raise InvalidInputError("it leads through a loop of links", "Name the file itself.")
    return real


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFoundError("there is no such file or folder", "Give a path, or an http or https URL.") from None
    except OSError as error:
        raise InvalidInputError(f"it cannot be read: {error.strerror}", "Check the path and its permissions.") from None
