"""The `memdb` command."""

import sys

from memdb.cli import warm_client


def main() -> None:
    arguments = sys.argv[1:]
    if (status := warm_client.status_of(arguments)) is not None:
        sys.exit(status)
    from memdb.cli.run import run

    run(arguments)
