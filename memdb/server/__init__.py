"""The embedded PostgreSQL: conda-forge's build, run for one user on a Unix socket."""

from memdb.server.cluster import EmbeddedServer

__all__ = ["EmbeddedServer"]
