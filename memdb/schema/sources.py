"""The files of sql/ that every install applies, and the functions that they declare."""

import re

from memdb.schema import given_names
from memdb.schema.revision import source_folder

_HEADING = re.compile(r"^create or replace function memdb\.(\w+)(\(.*?)\bas \$\w*\$", re.MULTILINE | re.DOTALL)


def definitions() -> str:
    """Views come last. Functions do not depend on each other until they run."""
    root = source_folder("sql")
    files = [file for file in root.glob("*/*.sql") if file.parent.name != "install"]
    files.sort(key=lambda file: (file.parent.name == "views", file))
    texts = [f"-- {file.relative_to(root).as_posix()}\n{file.read_text(encoding='utf-8')}" for file in files]
    return "\n".join([given_names.definition(), *texts])


def headings() -> dict[str, str]:
    """For each function, all that stands between its name and its body. PostgreSQL makes sense of it."""
    return dict(_HEADING.findall(definitions()))
