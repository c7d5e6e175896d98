"""Ask the questions. The labels are used only after each answer is in."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from memdb._failures import located
from memdb.client.arguments import as_callback, as_integer, as_items, as_text, as_time, list_of
from memdb.client.operations.sync import preflight
from memdb.client.sync.scope import Scope
from memdb.errors import InvalidInputError, NotFoundError
from memdb.evaluation.questions import Question
from memdb.evaluation.report import Outcome, Report
from memdb.results import Card


def evaluate(
    scope: Scope, questions: Iterable[Question], *, progress: Callable[[int], object] | None = None, **options: Any
) -> Report:
    """Run preflight, pin the scope, and `recall` each question with `options`. Nothing is written."""
    if not isinstance(scope, Scope):
        raise InvalidInputError(f"scope must be a Scope, not {type(scope).__name__}", "Pass db.scope(name).")
    questions, progress = as_items("questions", questions), as_callback("progress", progress)
    if not questions or not all(isinstance(question, Question) for question in questions):
        raise InvalidInputError("there are no questions", "Pass Question objects, such as read_questions returns.")
    for number, question in enumerate(questions, start=1):
        with located(f"question {number}"):
            _check_types(question)
    preflight.all_checks(scope._scoped.store, strict=True)
    frozen = scope.pinned()
    _check_labels(frozen, questions)
    outcomes = []
    for number, question in enumerate(questions, start=1):
        with located(f"question {number}"):
            outcomes.append(_ask(frozen, question, options))
        if progress:
            progress(1)
    now = options.get("now") or frozen._scoped.pin.now
    return Report(outcomes, frozen.max_event_id, now and as_time("now", now))


def _ask(scope: Scope, question: Question, options: dict[str, Any]) -> Outcome:
    options = options | {name: time for name, time in (("as_of", question.as_of), ("now", question.now)) if time}
    result = scope.recall(question.text, **options)
    shown = result.passages
    if options.get("window") and result.abstained:
        options.update(threshold=-10, judge=None)
        shown = scope.recall(question.text, **options).passages
    ranked: list[list[Card]] = shown or [[hit] for hit in result.candidates]

    wanted = {*question.ids, *question.keys}
    found = [wanted & {name for card in cards for name in (card.id, card.key)} for cards in ranked]
    return Outcome(
        question=question,
        hit_ids=[card.id for cards in ranked for card in cards],
        recall=len(set().union(*found)) / len(wanted) if wanted else 0.0,
        first_rank=next((rank for rank, names in enumerate(found, start=1) if names), None),
        evidence=result.evidence,
        abstained=result.abstained,
    )


def _check_types(question: Question) -> None:
    list_of(as_integer)("ids", question.ids)
    list_of(as_text)("keys", question.keys)
    if not isinstance(question.category, Hashable):
        as_text("category", question.category)


def _check_labels(scope: Scope, questions: list[Question]) -> None:
    """A label for a card that was never there is a mistake in the file or the scope, not a miss."""
    unknown = {name for question in questions for name in (*question.ids, *question.keys)}
    after = 0
    while unknown and (events := scope.changes(after, max_events=1000)):
        unknown -= {name for event in events if event.type == "card" for name in (event.id, event.key)}
        after = events[-1].id
    if unknown:
        examples = ", ".join(sorted(map(repr, unknown))[:5])
        raise NotFoundError(
            f"scope {scope.name!r} has never held {len(unknown)} of the ids and keys, such as {examples}",
            "Check the scope, and that the questions were labelled on this store.",
        )
