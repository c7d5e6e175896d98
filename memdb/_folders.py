"""Where memdb keeps things on this machine."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def cache_folder() -> Path:
    """Downloaded programs and converted models: safe to delete."""
    return user_cache_path("memdb", appauthor=False)


def home_folder() -> Path:
    """The embedded database."""
    home = os.environ.get("MEMDB_HOME")
    return Path(home).expanduser().resolve() if home else user_data_path("memdb", appauthor=False)
