"""Concurrent clients driven by pgbench, so that Python is not what is measured."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import psycopg

from benchmarks.speed.timing import Timings
from memdb.server import EmbeddedServer

SAMPLE_EVERY_SECONDS = 0.02

_READERS = """
    select count(*), count(*) filter (where wait_event_type = 'Lock')
    from pg_stat_activity
    where datname = current_database() and application_name = 'pgbench' and state = 'active'
      and query like '%memdb.search%'
"""


@dataclass
class Traffic:
    """What the bursts of one kind of load add up to."""

    reads: Timings = field(default_factory=Timings)
    writes: Timings = field(default_factory=Timings)
    rates: list[float] = field(default_factory=list)
    errors: int = 0
    readers_seen: int = 0
    readers_seen_waiting: int = 0

    def burst(self, address: str, weighted_scripts: Mapping[str, int], clients: int, seconds: int) -> None:
        """The first script reads; a second may write."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            command = [str(EmbeddedServer().program("pgbench")), "--no-vacuum", "--protocol=prepared", "--log"]
            for number, (script, weight) in enumerate(weighted_scripts.items()):
                (folder / f"{number}.sql").write_text(script)
                command.append(f"--file={number}.sql@{weight}")
            command += [f"--client={clients}", f"--time={seconds}", address]
            with (
                (folder / "report").open("w") as report,
                subprocess.Popen(command, cwd=folder, stdout=report, stderr=report) as pgbench,
            ):
                self._watch_readers(address, pgbench)
            self._read_report((folder / "report").read_text())
            for log in folder.glob("pgbench_log.*"):
                self._read_log(log)

    def _watch_readers(self, address: str, pgbench: "subprocess.Popen[bytes]") -> None:
        with psycopg.connect(address, autocommit=True) as connection:
            while pgbench.poll() is None:
                [(seen, waiting)] = connection.execute(_READERS)
                self.readers_seen += seen
                self.readers_seen_waiting += waiting
                time.sleep(SAMPLE_EVERY_SECONDS)

    def _read_report(self, report: str) -> None:
        if not (rate := re.search(r"^tps = ([\d.]+)", report, re.MULTILINE)):
            raise SystemExit(f"pgbench failed:\n{report}")
        self.rates.append(float(rate[1]))
        # A deadlock or a serialisation failure is logged as a failed transaction. Any other error ends its client.
        for error in re.findall(r"client \d+ .*aborted.*", report):
            print(error, file=sys.stderr)
            self.errors += 1

    def _read_log(self, log: Path) -> None:
        for line in log.read_text().splitlines():
            _client, _transaction, microseconds, script, *_ = line.split()
            if microseconds.isdecimal():
                (self.reads, self.writes)[int(script)].seconds.append(int(microseconds) / 1e6)
            else:
                self.errors += 1
