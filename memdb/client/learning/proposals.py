"""An extractor's call, and its facts on their way to SQL, where the checks are. No I/O of memdb's own."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from memdb.client.arguments import as_flag, as_id, as_items, as_number, as_text, as_time
from memdb.errors import InvalidInputError, MemdbError, ModelError
from memdb.models.extractors import Extractor
from memdb.models.extractors.chat import facts_in
from memdb.results import Dropped, Lesson


def extracted(extractor: Extractor, lesson: Lesson) -> list[Any]:
    if not any(said.teaches and said.words for said in map(lesson._of, lesson.turns)):
        return []
    try:
        return as_items("its answer", extractor.extract(lesson))
    except Exception as error:
        cause = error.message if isinstance(error, MemdbError) else f"{type(error).__name__}: {error}"
        raise ModelError(
            f"the extractor {extractor.name} failed: {cause}", "The turns are stored. Call learn() to read them again."
        ) from error


def submitted(facts: object) -> list[Any]:
    """A list of facts, or a model's whole reply, as text or parsed."""
    if isinstance(facts, str) and (facts := facts_in(facts)) is None:
        raise InvalidInputError("the reply holds no list of facts", 'It should be JSON, as {"facts": [...]}.')
    return as_items("facts", facts["facts"] if isinstance(facts, Mapping) and "facts" in facts else facts)


def well_formed(facts: list[Any]) -> tuple[list[tuple[Any, dict[str, Any]]], list[Dropped]]:
    """Each fact that can cross the wire, beside its JSON form, and the others."""
    kept, dropped = [], []
    for fact in facts:
        try:
            kept.append((fact, _as_json(fact)))
        except InvalidInputError as error:
            dropped.append(Dropped(fact, error.message))
    return kept, dropped


def _as_json(fact: object) -> dict[str, Any]:
    if not isinstance(fact, Mapping):
        raise InvalidInputError(f"a fact must be a dict, not {type(fact).__name__}")
    # Models send empty strings for what they mean to leave out, and numbers as text.
    given = {name: value for name, value in fact.items() if value is not None and value != ""}
    source = given.get("source")
    is_whole = (isinstance(source, str) and source.isdecimal()) or (isinstance(source, float) and source.is_integer())
    plain: dict[str, Any] = {
        "source": as_id("source", int(given["source"]) if is_whole else source),
        "ends": as_flag("ends", given.get("ends", False)),
        "quote": as_text("quote", given.get("quote", "")),
        "key": as_text("key", given.get("key", "")),
    }
    if not 0 < plain["source"] < 2**63:
        raise InvalidInputError("the source is not one of the lesson's turns")
    plain["text"] = as_text("text", given.get("text", plain["quote"] if plain["ends"] else ""))
    if not plain["text"].strip():
        raise InvalidInputError("text is empty")
    if "importance" in given:
        plain["importance"] = str(as_number("importance", given["importance"]))
    for name in (name for name in ("valid_from", "valid_until") if name in given):
        time = as_time(name, given[name]) if isinstance(given[name], datetime) else given[name]
        plain[name] = time.isoformat() if isinstance(time, date) else as_text(name, time)
    return plain
