"""Where documents may come from, when someone else names them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from memdb.errors import InvalidInputError
from memdb.results.display import printable

_HOST = re.compile(r"(?P<below>\*\.)?(?P<name>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?")


class AllowList:
    """Folders, less what is hidden in them, and hosts: `example.com`, `*.example.com`, `example.com:8080`."""

    def __init__(self, *, folders: Iterable[str | os.PathLike[str]] = (), hosts: Iterable[str] = ()) -> None:
        if isinstance(folders, str | os.PathLike) or isinstance(hosts, str):
            raise InvalidInputError("folders and hosts must be lists", "Put a single one in brackets.")
        folders, hosts = _listed("folders", folders, (str, os.PathLike)), _listed("hosts", hosts, (str,))
        if "" in folders:  # An unset variable must not open the current folder.
            raise InvalidInputError("an allowed folder's name is empty", "Give its path.")
        self.folders = [_real_folder(folder) for folder in folders]
        self.hosts = [host.lower() for host in hosts]
        for host in self.hosts:
            if not _HOST.fullmatch(host):
                raise InvalidInputError(
                    f"{host!r:.300} is not a host", "Write it as example.com, *.example.com or example.com:8080."
                )

    def __repr__(self) -> str:
        return f"AllowList(folders={list(map(str, self.folders))}, hosts={self.hosts})"

    def _check_path(self, real: Path) -> None:
        """The error is the same whether the path exists or not, and does not say where a link leads."""
        inside = [real.relative_to(folder).parts for folder in self.folders if real.is_relative_to(folder)]
        if not any(not any(part.startswith(".") for part in parts) for parts in inside):
            raise InvalidInputError(
                "it is hidden, or outside the allowed folders",
                f"Allowed folders: {', '.join(map(str, self.folders)) or 'none'}.",
            )

    def _check_host(self, host: str, port: int | None) -> None:
        """No port stands for the scheme's usual one."""
        for rule in filter(None, map(_HOST.fullmatch, self.hosts)):
            name = rule["name"].strip("[]")
            usual = rule["port"] in (None, "80", "443")
            if (host.endswith(f".{name}") if rule["below"] else host == name) and (
                usual if port is None else str(port) == rule["port"]
            ):
                return
        raise InvalidInputError(
            f"the host {host}{f':{port}' if port is not None else ''} is not allowed",
            f"Allowed hosts: {', '.join(self.hosts) or 'none'}.",
        )


def _listed(name: str, given: Iterable[Any], kinds: tuple[type, ...]) -> list[Any]:
    try:
        items = list(given)
    except TypeError:
        raise InvalidInputError(f"{name} must be a list, not {type(given).__name__}") from None
    for item in items:
        if not isinstance(item, kinds):
            raise InvalidInputError(f"each of the {name} must be text, not {type(item).__name__}")
    return items


def _real_folder(name: str | os.PathLike[str]) -> Path:
    with suppress(OSError, RuntimeError, ValueError):  # a name that is too long, an unknown user's home, a NUL
        if (folder := Path(os.path.realpath(Path(name).expanduser()))).is_dir():
            return folder
    raise InvalidInputError(f"{printable(str(name)):.300} is not a folder", "Allow only folders that exist.")
