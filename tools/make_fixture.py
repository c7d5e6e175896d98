"""Mark the newest revision as released: save a small store in its format, with its answers, for every later release
to open, and record digests of its sources, after which the tests demand a new revision for any change to sql/.
"""

import argparse
import gzip
import hashlib
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import memdb
from memdb.schema import revision
from memdb.server import EmbeddedServer

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "tests" / "data" / "stores"
RELEASED = FOLDER / "released.json"
SCOPE = "акме"
MOMENTS = [f"{year}-06-01" for year in range(2018, 2026)]


def fill(mem: memdb.Scope) -> None:
    """Every kind of event, and of row."""

    def note(text: str, year: int, **fields: Any) -> memdb.Card:
        return mem.remember(text, valid_from=f"{year}-01-01", embedding=[1, len(text), year - 2020], **fields)

    note("Иван работает инженером", 2019, key="ivan/job", tags=["hr"], value={"grade": 3}, idempotency_key="once")
    job = note("Иван работает директором", 2022, key="ivan/job", metadata={"decay_rate": 0}, importance=0.9)
    mem.retract(note("Иван работает космонавтом", 2023, key="ivan/job"), at="2024-01-01", reason="a joke")
    note("The office is in Porto", 2019, key="office", valid_until="2030-01-01")
    mem.forget("office", at="2023-01-01", reason="closed")
    note("The code is 1234", 2019, key="code")
    mem.erase_card(note("The code is 9876", 2021, key="code"))
    mem.add_messages("chat", [{"speaker": "Anna", "text": "Does Ivan use ct_eq?", "at": "2020-01-01"}])
    mem.documents.index_text("handbook", "# Leave\n\nAsk two weeks ahead.\n", valid_from="2020-01-01")

    goal = note("Hire a team", 2022, kind="goal", links=[{"to": job, "type": "depends_on", "weight": 0.5}])
    step = note("Posted job #517", 2022, links=[{"to": goal, "type": "achieves"}, job])
    mem.unlink(step, job, at="2024-01-01")
    mem.consolidate(goal=goal, at="2023-01-01")
    mem.reinforce([job, job], at="2023-01-01")
    mem.feedback("Posting on Fridays", -1, embedding=[1, 15, 2], at="2023-01-01")
    mem.configure(half_life_days=400)
    mem.set_threshold(0.6)


def answers(mem: memdb.Scope) -> Any:
    """What no later release may change. Ranking may."""
    journal = ("id", "type", "recorded_at", "key", "text", "value", "tags", "metadata", "card_id", "at", "reason")
    held = {moment: list(mem.effective(as_of=moment)) for moment in MOMENTS}
    found = {
        "events": [[getattr(event, name) for name in journal] for event in mem.changes()],
        "held": {moment: [card.id for card in cards] for moment, cards in held.items()},
        "held at each pin": [[card.id for card in mem.effective(max_event_id=event.id)] for event in mem.changes()],
        "links": {
            moment: sorted(
                [link.from_id, link.type, link.card.id] for link in mem.graph(cards) if not link.is_automatic
            )
            for moment, cards in held.items()
            if cards
        },
        "uses": [mem.status(card).uses for card in held[MOMENTS[-1]]],
        "vectors": sorted(hit.id for hit in mem.search("", embedding=[1, 0, 0], as_of=MOMENTS[-1])),
        "document": mem.documents.read("handbook").text,
        "settings": [mem.settings()["half_life_days"], mem.threshold()],
    }
    return json.loads(json.dumps(found, default=str))


def released() -> dict[str, dict[str, str]]:
    return dict(json.loads(RELEASED.read_text(encoding="utf-8")))


def digests(root: Path, name: str) -> dict[str, str]:
    """Of a checkout's sql/, and of one revision's own files."""
    versions = root / "migrations" / "versions"
    parts = {
        "sql": [*root.glob("sql/*/*.sql")],
        "revision": [*versions.glob(f"{name}_*.py"), *versions.glob(f"{name}/*.sql")],
    }
    found = {}
    for part, files in parts.items():
        texts = {file.relative_to(root).as_posix(): file.read_text(encoding="utf-8") for file in files}
        found[part] = hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--again", action="store_true", help="replace the record of a revision that has not shipped yet"
    )
    if not parser.parse_args().again and revision.HEAD in released():
        parser.error(f"revision {revision.HEAD} is released already: add a new one, as docs/upgrading.md describes")
    with tempfile.TemporaryDirectory() as home:
        server = EmbeddedServer(home)
        try:
            with memdb.connect(server.start(), embedder=None) as db:
                db.migrate()
                fill(db.scope(SCOPE))
                expected = answers(db.scope(SCOPE))
            dump = subprocess.check_output([server.program("pg_dump"), "--schema=memdb", "--no-owner", server.url()])
        finally:
            server.stop()
    FOLDER.mkdir(exist_ok=True)
    # Without the random key that psql is given, the same store makes much the same file.
    portable = re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)
    (FOLDER / f"{revision.HEAD}.sql.gz").write_bytes(gzip.compress(portable, mtime=0))
    (FOLDER / f"{revision.HEAD}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")
    record = released() | {revision.HEAD: digests(ROOT, revision.HEAD)}
    RELEASED.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
