"""Chat models as judges: block sizes, recall by position, a vote, and the token F1 of answers from what is found."""

import random
import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import memdb
from benchmarks import datasets, harness
from memdb.judges import Judge, Task
from memdb.models.endpoint import Endpoint, split_address

LIST = 18


@dataclass
class Trial:
    question: str
    cards: list[memdb.Card]
    position: int  # of the one card that answers


class Remembering:
    """Asks a judge each thing once, so that the vote is over the very replies that were scored singly."""

    def __init__(self, judge: Judge) -> None:
        self.name, self._judge = judge.name, judge
        self._replies: dict[tuple[str, ...], list[int]] = {}

    def select(self, task: Task, wording: str, texts: list[str]) -> list[int]:
        if (wording, *texts) not in self._replies:
            self._replies[wording, *texts] = list(self._judge.select(task, wording, texts))
        return self._replies[wording, *texts]


def trials(db: memdb.Database, data: Path, count: int) -> list[Trial]:
    """MQuAKE questions, each with its answer among its 17 closest other facts, at every position in turn."""
    stored, chance, made = datasets.mquake(data).store(db, "mquake"), random.Random(1), []
    cards = {card.id: card for card in db.scope("mquake").effective()}
    for number, question in enumerate(chance.sample(stored.questions, count)):
        hits = db.scope("mquake").search(question.text, k=LIST)
        others = [cards[hit.id] for hit in hits if hit.id not in question.ids][: LIST - 1]
        chance.shuffle(others)
        others.insert(number % LIST, cards[question.ids[0]])
        made.append(Trial(question.text, others, number % LIST))
    return made


def judged(name: str, panel: memdb.Panel, all_trials: list[Trial]) -> list[object]:
    verdicts = [(trial, panel._review("question", trial.question, trial.cards)) for trial in all_trials]
    found = [(trial.position * 3 // LIST, trial.cards[trial.position] in v.accepted) for trial, v in verdicts]
    accepted = sum(len(verdict.accepted) for _, verdict in verdicts)
    return [
        name,
        fmean(hit for _, hit in found),
        *(fmean(hit for place, hit in found if place == third) for third in range(3)),
        sum(hit for _, hit in found) / max(accepted, 1),
        fmean(verdict.accepted == [trial.cards[trial.position]] for trial, verdict in verdicts),
        sum(verdict.stray_ids for _, verdict in verdicts),
    ]


def token_f1(answer: str, gold: str) -> float:
    ours, theirs = (
        Counter(
            re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(str.maketrans("", "", string.punctuation))).split()
        )
        for text in (answer, gold)
    )
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def answered(db: memdb.Database, data: Path, address: str, count: int) -> list[object]:
    url, model = split_address(address)
    samples = datasets.read(data / "locomo", "locomo*.json")
    asked = [
        (stored.scope, question, str(gold[question.text]))
        for stored, sample in zip(datasets.store_all(db, "locomo", datasets.locomo(data)), samples, strict=True)
        for gold in [{qa["question"]: qa.get("answer") for qa in sample["qa"] if qa["category"] != 5}]
        for question in stored.questions
        if question.category != "adversarial"
    ]
    recalls, scores, reader = [], [], Endpoint(url, None, timeout=600, retries=1)
    for scope, question, answer in random.Random(1).sample(asked, count):
        result = db.scope(scope).recall(question.text, threshold=-10)
        prompt = f"{result.context(2000)}\n\nAnswer in a few words, from the memories above: {question.text}"
        request = {
            "model": model,
            "temperature": 0,
            "max_tokens": 24,
            "messages": [{"role": "user", "content": prompt}],
        }
        scores.append(token_f1(reader.post("chat/completions", request)["choices"][0]["message"]["content"], answer))
        recalls.append(fmean(card_id in [hit.id for hit in result.hits] for card_id in question.ids))
    return [model, count, fmean(recalls), fmean(scores)]


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("judges", nargs="+", help="http://host/v1#model; the first is the one studied")
    parser.add_argument("--questions", type=int, default=36, help=f"a multiple of {LIST}")
    arguments = parser.parse_args()
    chat: list[Judge] = [memdb.ChatJudge(*split_address(address)[::-1], timeout=600) for address in arguments.judges]
    everyone = [Remembering(judge) for judge in [*chat, memdb.LocalJudge()]]
    with harness.scratch_store(arguments.url) as db:
        lists = trials(db, arguments.data, arguments.questions)

        def rows() -> Iterator[list[object]]:
            for size in (LIST, 9, 6, 3):
                yield judged(f"{chat[0].name}, blocks of {size}", memdb.Panel(everyone[0], block_size=size), lists)
            for judge in everyone[1:]:
                yield judged(f"{judge.name}, blocks of 6", memdb.Panel(judge), lists)
            yield judged(f"vote of {len(everyone)}, blocks of 6", memdb.Panel(*everyone), lists)

        harness.print_table(
            ["Judge", "Recall", "at 1-6", "at 7-12", "at 13-18", "Precision", "Exact", "Stray ids"], rows()
        )
        reader = answered(db, arguments.data, arguments.judges[0], arguments.questions)
        harness.print_table(["Reader", "LoCoMo questions", "Evidence found", "Token F1 of answers"], [reader])


if __name__ == "__main__":
    main()
