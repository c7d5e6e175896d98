"""How often recall answers when it can, and abstains when it cannot, by what is missing from the store."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import memdb
from benchmarks import changes, datasets, harness
from benchmarks.datasets import Corpus


def cases(data: Path) -> dict[str, list[Corpus]]:
    russian, articles = datasets.xquad(data, "ru")
    english, _ = datasets.xquad(data, "en")
    translated, _ = datasets.xquad(data, "en", "ru")
    facts, talks = datasets.mquake(data), datasets.locomo(data)
    some_topics = [n for n, article in enumerate(articles) if article % 2 == 0]
    some_paragraphs = range(0, len(articles), 2)
    talks = [Corpus(talk.cards, [q for q in talk.questions if q.category != "adversarial"]) for talk in talks]
    return {
        "XQuAD ru, topic missing": [russian.keeping(some_topics)],
        "XQuAD ru, paragraph missing": [russian.keeping(some_paragraphs)],
        "MQuAKE, subject missing": [facts.keeping(range(0, len(facts.cards), 2))],
        "LoCoMo, another conversation's questions": [
            Corpus(talk.cards, talk.questions + [replace(q, ids=[]) for q in other.questions])
            for talk, other in zip(talks, talks[1:] + talks[:1], strict=True)
        ],
        "XQuAD en, topic missing": [english.keeping(some_topics)],
        "XQuAD en, paragraph missing": [english.keeping(some_paragraphs)],
        "Russian questions on English text, topic missing": [translated.keeping(some_topics)],
        "MQuAKE, scopes of three cards": [
            Corpus(facts.cards, facts.questions[start : start + 6]).keeping(range(start, start + 3))
            for start in range(0, len(facts.cards) - 6, 12)
        ],
        "Personal facts, asked in other words": datasets.personal(),
    }


def with_other_topics(data: Path, chats: list[Corpus]) -> list[Corpus]:
    """Each chat's answerable questions, requests aside, and forty from the other data sets."""
    sources = [datasets.xquad(data, "ru")[0], datasets.xquad(data, "en")[0], datasets.mquake(data)]
    others = [question for corpus in [*sources, *datasets.locomo(data)[:2]] for question in corpus.questions]
    chance = random.Random(1)
    return [
        Corpus(
            chat.cards,
            [question for question in chat.questions if question.answerable and question.category != "request"]
            + [replace(question, ids=[], now=changes.TALK_ASKED) for question in chance.sample(others, 40)],
            chat.extractor,
        )
        for chat in chats
    ]


def crowded(data: Path, size: int) -> dict[str, list[Corpus]]:
    """The personal facts among statements that pair MQuAKE's subjects with other facts' wording."""
    rewrites = [
        rewrite for case in datasets.read(data / "mquake", "MQuAKE*.json") for rewrite in case["requested_rewrite"]
    ]
    subjects = sorted({rewrite["subject"] for rewrite in rewrites})
    forms = sorted({f"{rewrite['prompt']} {rewrite['target_new']['str']}" for rewrite in rewrites})
    filler = random.Random(1).sample(list(product(forms, subjects)), size)
    crowd = Corpus([{"text": form.format(subject)} for form, subject in filler])
    for corpus in datasets.personal():
        crowd.questions += [replace(q, ids=[len(crowd.cards) + n for n in q.ids]) for q in corpus.questions]
        crowd.cards += corpus.cards
    return {f"Personal facts among {size:,} others": [crowd]}


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("only", nargs="*", help="run only the cases whose names hold one of these words")
    parser.add_argument("--judge", action="store_true", help="also with the local judge, which takes much longer")
    parser.add_argument("--crowd", type=int, metavar="CARDS", help="only the personal facts, in a scope this large")
    arguments = parser.parse_args()
    chosen = crowded(arguments.data, arguments.crowd) if arguments.crowd else cases(arguments.data)
    with (
        harness.scratch_database(arguments.url) as url,
        memdb.connect(url, embedder=harness.CachedEmbedder()) as db,
        memdb.connect(url, embedder=None) as text_only,
    ):
        runs = {"default": (db, None), "no embedder": (text_only, None)}
        judged = {"local judge": (db, memdb.LocalJudge())} if arguments.judge else {}

        def rows() -> Iterator[list[str]]:
            for name, corpora in chosen.items():
                if arguments.only and not any(word in name for word in arguments.only):
                    continue
                stored, row = datasets.store_all(db, name, corpora), [name]
                for store, judge in [*runs.values(), *judged.values()]:
                    metrics = datasets.evaluate_all(store, stored, judge=judge).metrics()
                    row.append(
                        " / ".join(f"{rate.mean:.3f}" for key in ("answered", "abstained") if (rate := metrics[key]))
                    )
                yield row

        harness.print_table(["Answered / abstained", *runs, *judged], rows())


if __name__ == "__main__":
    main()
