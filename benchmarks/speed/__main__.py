"""How fast memdb reads and writes beside its peers. Needs `pip install '.[benchmarks]'`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks import harness
from benchmarks.speed.bench import Bench
from benchmarks.speed.databases import Databases
from benchmarks.speed.parts import (
    bulk_import,
    churn,
    clients,
    floor,
    locomo,
    million,
    quantized,
    scale,
    startup,
    tenants,
)
from benchmarks.speed.synthetic import VERSIONS
from memdb.server import EmbeddedServer

PARTS: dict[str, Callable[[Bench], None]] = {
    "locomo": locomo.run,
    "floor": floor.run,
    "import": bulk_import.run,
    "scale": scale.run,
    "million": million.run,
    "tenants": tenants.run,
    "clients": clients.run,
    "churn": churn.run,
    "quantized": quantized.run,
    "startup": startup.run,
}


def main() -> None:
    arguments = parse_arguments()
    with Databases(arguments.url or EmbeddedServer().start(), arguments.keep) as databases:
        bench = Bench(
            databases,
            data=arguments.data,
            cards=arguments.cards,
            queries=arguments.queries,
            conversations=arguments.conversations,
            seconds=arguments.seconds,
            rounds=arguments.rounds,
            plots=arguments.plots,
        )
        print(databases.description())
        for name in arguments.parts or PARTS:
            print(f"\n## {name}", flush=True)
            PARTS[name](bench)


def parse_arguments() -> argparse.Namespace:
    parser = harness.parser(__doc__)
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(PARTS)}")
    parser.add_argument("--cards", type=positive, default=100_000, help="in the large scope; other sizes follow it")
    parser.add_argument("--queries", type=positive, default=500, help="for each search of synthetic cards")
    parser.add_argument("--conversations", type=positive, default=10, help="how many of LoCoMo's")
    parser.add_argument("--seconds", type=positive, default=10, help="of each burst of concurrent clients")
    parser.add_argument(
        "--rounds",
        type=int,
        choices=range(1, VERSIONS + 1),
        default=VERSIONS,
        help="versions of each fact in `million`",
    )
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="where to draw the plots")
    parser.add_argument("--keep", action="store_true", help="keep the synthetic databases, and reuse those kept")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if arguments.cards % tenants.CARDS_EACH:
        parser.error(f"--cards must be a multiple of {tenants.CARDS_EACH}")
    return arguments


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    main()
