"""Blocks, retries and votes: all that is left to code rather than to a model."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from memdb.errors import InvalidInputError, MemdbError, ModelError
from memdb.models.arguments import as_integer, as_number
from memdb.models.chat import MalformedReplyError
from memdb.models.judges.protocol import Judge, Task
from memdb.results import Card, Verdict


class Panel:
    """One judge or several. A card passes with `quorum` votes: by default, more than half.

    Small models lose track toward the end of a long list, so cards go to them `block_size` at a time.
    `recall` consults the panel when the best evidence is from `doubt_below` under the threshold to `doubt_above`
    over it.
    """

    def __init__(
        self,
        *judges: Judge,
        block_size: int = 6,
        quorum: int | None = None,
        retries: int = 2,
        doubt_below: float = 0.15,
        doubt_above: float = 0.8,
    ) -> None:
        self._quorum = len(judges) // 2 + 1 if quorum is None else as_integer("quorum", quorum, least=1)
        if self._quorum > len(judges):
            raise InvalidInputError(f"a quorum of {self._quorum} cannot be met by {len(judges)} judges")
        if not all(hasattr(judge, "select") and hasattr(judge, "name") for judge in judges):
            raise InvalidInputError("a judge needs `name` and `select`", "Pass a LocalJudge, a ChatJudge or the like.")
        self._judges = judges
        self._block_size = as_integer("block_size", block_size, least=1)
        self._retries = as_integer("retries", retries, least=0)
        self._doubt = (as_number("doubt_below", doubt_below), as_number("doubt_above", doubt_above))

    def _doubts(self, evidence: float, threshold: float) -> bool:
        return threshold - self._doubt[0] <= evidence < threshold + self._doubt[1]

    def _review(self, task: Task, wording: str, cards: Iterable[Card]) -> Verdict:
        """A judge's failure is never a "no": it raises, unless the other votes settle every card without it."""
        accepted: list[Card] = []
        failures: list[str] = []
        tally: Counter[str] = Counter()
        remaining = iter(cards)
        while block := list(islice(remaining, self._block_size)):
            votes: Counter[int] = Counter()
            errors = []
            for judge in self._judges:
                try:
                    votes.update(self._ask(judge, task, wording, [card.text for card in block], tally))
                except MemdbError as error:
                    errors.append(error)
            if any(votes[n] < self._quorum <= votes[n] + len(errors) for n in range(1, len(block) + 1)):
                raise errors[0]
            accepted += [card for n, card in enumerate(block, start=1) if votes[n] >= self._quorum]
            failures += [error.message for error in errors]
            tally["reviewed"] += len(block)
        return Verdict(accepted, tally["reviewed"], tally["stray"], tally["malformed"], failures)

    def _ask(self, judge: Judge, task: Task, wording: str, texts: list[str], tally: Counter[str]) -> set[int]:
        attempt = 0
        while True:
            try:
                chosen = set(judge.select(task, wording, texts))
            except MalformedReplyError:
                tally["malformed"] += 1
                attempt += 1
                if attempt > self._retries:
                    raise
            except MemdbError:
                raise
            except Exception as error:
                raise ModelError(f"the judge {judge.name} failed: {type(error).__name__}: {error}") from error
            else:
                in_block = chosen & set(range(1, len(texts) + 1))
                tally["stray"] += len(chosen - in_block)
                return in_block


def as_panel(judge: Judge | Panel) -> Panel:
    return judge if isinstance(judge, Panel) else Panel(judge)
