"""Answers one of Claude Code's events."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import memdb
from memdb.client.searching.sync.context import relevant_hits
from memdb.hooks import project
from memdb.hooks.sessions import Session, log_failure
from memdb.results import Card
from memdb.results.briefing import for_session
from memdb.results.display import printable

PROFILE_TOKENS, PROMPT_TOKENS = 1500, 500  # An answer may have 10,000 characters.
LAST_TURNS = 6
SECONDS = {"SessionStart": 12, "UserPromptSubmit": 15, "Stop": 280}


def answer(given: bytes, scope: str | None, open_database: Callable[[], memdb.Database]) -> dict[str, Any] | None:
    """The event's answer, if it has one. A failure is logged and not raised."""
    name, text = "an event", None
    with _logged("an event"):
        event = json.loads(given)
        name = event["hook_event_name"]
        if name in SECONDS:
            with _logged(name):
                folder = Path(event.get("cwd") or ".")
                text = _Event(event, project.scope_of(folder) if scope is None else scope, open_database).answer()
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


@dataclass
class _Event:
    fields: dict[str, Any]
    scope: str
    open_database: Callable[[], memdb.Database]

    @cached_property
    def session(self) -> Session:
        return Session.named(f"{os.environ.get('MEMDB_URL')} {self.scope}", self.fields["session_id"])

    @property
    def thread(self) -> str:
        return f"claude-code/{self.fields['session_id']}"

    @property
    def memory(self) -> memdb.Scope:
        return self.open_database().scope(self.scope)

    def answer(self) -> str | None:
        name, transcript = self.fields["hook_event_name"], self.fields.get("transcript_path")
        # Before anything can fail, so that a later event finds the turns that this one misses.
        if transcript and self.session.read("transcript") != transcript:
            self.session.write("transcript", transcript)
        if name == "UserPromptSubmit":
            with _time_limit(SECONDS[name]):
                return self._relevant()
        for session in [*self.session.others(), self.session]:
            with _logged(name), _time_limit(SECONDS[name]):
                self._learn(session)
                session.discard_if_old()
                continue
            if name == "SessionStart":  # Someone is waiting.
                break
        if name == "SessionStart":
            with _time_limit(SECONDS[name]):
                return self._opening()
        return None

    def _opening(self) -> str:
        # After these, the agent no longer has what it was given, nor its own earlier turns.
        if self.fields.get("source") in ("clear", "compact"):
            self.session.write("given", [])
            self.session.write("forgotten_through", self.memory.head())
        last_turns: list[Card] = []
        if self.fields.get("source") not in ("resume", "compact"):
            threads = (summary.thread for summary in self.memory.list_threads().items)
            if last := next(
                (each for each in threads if each.startswith("claude-code/") and each != self.thread), None
            ):
                last_turns = self.memory.list_cards(thread=last, kinds=["message"], k=LAST_TURNS).items
        return self._give({"profile": self.memory.profile(), "last_session": last_turns}, PROFILE_TOKENS)

    def _relevant(self) -> str:
        hits = relevant_hits(self.memory._scoped, self.fields["prompt"], {})
        threshold, forgotten_through = self.memory.threshold(), self.session.read("forgotten_through", 0)
        own_turns = {hit.id for hit in hits if hit.thread == self.thread and hit.id > forgotten_through}
        answers: list[Card] = [
            hit
            for hit in hits
            if hit.evidence >= threshold and hit.outdated_by is None and own_turns.isdisjoint([hit.id, *hit.sources])
        ]
        return self._give({"relevant": answers}, PROMPT_TOKENS)

    def _give(self, sections: dict[str, list[Card]], max_tokens: int) -> str:
        given = set(self.session.read("given", []))
        new = {name: [card for card in cards if card.id not in given] for name, cards in sections.items()}
        text, shown = for_session(new, max_tokens)
        if shown:
            # A fact stands for the turns that it came from.
            self.session.write("given", sorted(given.union(*([card.id, *card.sources] for card in shown))))
        return text

    def _learn(self, session: Session) -> None:
        """From the transcript, if it has grown. Its last reply may be written only after the event."""
        transcript = Path(session.read("transcript", "")).expanduser()
        if not transcript.is_file() or (size := transcript.stat().st_size) in (0, session.read("learned_size")):
            return
        from memdb.hooks.secrets import masked
        from memdb.transfer.load import load
        from memdb.transfer.records import Settings, Summary
        from memdb.transfer.source import sources_at

        summary, settings = Summary(), Settings(format="claude-code", mask=masked)
        with ExitStack() as stack:
            # The last line may be half written.
            load(
                self.open_database(),
                self.scope,
                sources_at(transcript, stack, summary),
                settings,
                summary,
                skip=lambda bad: None,
            )
        if self.open_database().embedder:
            self.memory.embed()
        for thread in summary.threads:
            self.memory.learn(thread=thread)
        session.write("learned_size", size)


class _OutOfTime(BaseException):
    """Not an Exception, which the code that it interrupts might take for its own and try again after."""


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    def expire(*_: object) -> NoReturn:
        raise _OutOfTime(f"it took over {seconds} seconds")

    if not hasattr(signal, "alarm"):
        yield
        return
    signal.signal(signal.SIGALRM, expire)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)


@contextmanager
def _logged(event_name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, _OutOfTime) as error:
        is_plain = isinstance(error, memdb.MemdbError | _OutOfTime)
        message = getattr(error, "message", str(error)) if is_plain else f"{type(error).__name__}: {error}"
        print(f"memdb: {event_name}: {printable(message)}", file=sys.stderr)
        with suppress(OSError):
            log_failure(event_name, message)
