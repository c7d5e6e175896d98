"""Each MQuAKE fact in an old and a new version: which one is the top hit, in memdb and in a plain vector table?"""

from collections.abc import Callable
from statistics import fmean

import psycopg

import memdb
from benchmarks import datasets, harness


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    edits, embedder = datasets.mquake_edits(arguments.data), harness.CachedEmbedder()
    cards = [
        {"text": text, "key": edit.key, "valid_from": date}
        for edit in edits
        for text, date in ((edit.old, "2020-01-01"), (edit.new, "2024-01-01"))
    ]
    with (
        harness.scratch_database(arguments.url) as url,
        memdb.connect(url, embedder=embedder) as db,
        psycopg.connect(url) as plain,
    ):
        memory = db.scope("mquake")
        memory.remember_many(cards)
        plain.execute("create table plain (text text, embedding vector)")
        for card in cards:
            plain.execute(
                "insert into plain values (%s, %s)", [card["text"], embedder.embed_query(card["text"]).tolist()]
            )

        def nearest(question: str) -> str:
            query = "select text from plain order by embedding <=> %s::vector limit 1"
            return str(plain.execute(query, [embedder.embed_query(question).tolist()]).fetchall()[0][0])

        def shares(name: str, top_hit: Callable[[str], str]) -> list[object]:
            tops = [(top_hit(edit.question), edit) for edit in edits]
            return [name, fmean(top == edit.new for top, edit in tops), fmean(top == edit.old for top, edit in tops)]

        harness.print_table(
            [f"Top hit of {len(edits)} questions", "New version", "Old version"],
            [
                shares("plain vector table", nearest),
                shares("memdb, now", lambda question: memory.search(question)[0].text),
                shares("memdb, before the edit", lambda question: memory.search(question, as_of="2022-01-01")[0].text),
            ],
        )


if __name__ == "__main__":
    main()
