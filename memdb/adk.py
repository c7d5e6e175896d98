"""memdb as a memory service of Google's Agent Development Kit. It needs the extra: pip install 'memdb-pg[adk]'."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from urllib.parse import quote

try:
    from google.adk.events import Event
    from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
    from google.adk.memory.memory_entry import MemoryEntry
    from google.adk.sessions import Session
    from google.genai.types import Content, Part
except ModuleNotFoundError as error:
    raise ImportError("memdb.adk needs Google's ADK: pip install 'memdb-pg[adk]'") from error

from memdb import Card, Database, Hit, InvalidInputError, Scope
from memdb.client.searching.sync.context import _is_taken_back
from memdb.client.searching.sync.search import LONGEST_QUERY

__all__ = ["MemdbMemoryService"]


def _scope_name(app_name: str, user_id: str) -> str:
    return f"adk/{quote(app_name, safe='')}/{user_id}"


class MemdbMemoryService(BaseMemoryService):  # type: ignore[misc]
    """Learns from sessions, and answers with what holds now.

    `scope` names the scope of an app's user. `k` is the most hits of a search, and `profile` the number of the
    profile's cards that lead every answer.
    """

    # A blocking database, used from threads: ADK's Runner.run starts a new event loop for each call.
    def __init__(
        self, db: Database, *, scope: Callable[[str, str], str] = _scope_name, k: int = 5, profile: int = 0
    ) -> None:
        if not isinstance(db, Database):
            raise InvalidInputError(f"db must be a Database, not {type(db).__name__}", "Pass memdb.connect().")
        self._db, self._scope, self._k, self._profile = db, scope, k, profile

    async def add_session_to_memory(self, session: Session) -> None:
        """It may be called again and again: only new turns are stored and read."""
        await self.add_events_to_memory(
            app_name=session.app_name, user_id=session.user_id, events=session.events, session_id=session.id
        )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        mem, thread = self._memory(app_name, user_id), f"adk/{session_id}" if session_id else "adk"
        await asyncio.to_thread(_learn, mem, thread, list(events), custom_metadata or {})

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """An entry with an id is a version of the fact under the key adk/ID."""
        cards = [
            {
                "text": _words(entry.content),
                "key": f"adk/{entry.id}" if entry.id else None,
                "valid_from": entry.timestamp,
                "metadata": {**(custom_metadata or {}), **entry.custom_metadata},
            }
            for entry in memories
        ]
        await asyncio.to_thread(self._memory(app_name, user_id).remember_many, cards)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """With no hits where memdb abstains. An empty query gives the profile."""
        cards = await asyncio.to_thread(self._search, self._memory(app_name, user_id), query)
        return SearchMemoryResponse(memories=list(map(_entry, cards)))

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Erase a card for good. Adding its session again does not bring it back."""
        if not (memory_id and memory_id.isdecimal()):
            raise InvalidInputError(f"{memory_id!r} is not a memory's id", "Take one from search_memory.")
        await asyncio.to_thread(self._memory(app_name, user_id).erase_card, int(memory_id))

    def _memory(self, app_name: str, user_id: str) -> Scope:
        if not app_name or not user_id:
            raise InvalidInputError(
                f"{'user_id' if app_name else 'app_name'} is empty", "Memory is kept for each user."
            )
        return self._db.scope(self._scope(app_name, user_id))

    def _search(self, mem: Scope, query: str) -> list[Card]:
        if not query.strip():
            return mem.profile(k=self._profile or self._k)
        profile = mem.profile(k=self._profile) if self._profile else []
        if len(query) > LONGEST_QUERY:  # preload_memory passes a whole message, and a question opens or ends a paste.
            query = f"{query[: LONGEST_QUERY // 2 - 1]}\n{query[-LONGEST_QUERY // 2 :]}"
        hits = [hit for hit in mem.recall(query, k=self._k).hits if not _is_taken_back(hit)]
        return list(dict.fromkeys([*profile, *hits]))


def _learn(mem: Scope, thread: str, events: list[Event], metadata: Mapping[str, object]) -> None:
    live, rewound = _after_rewinds(events)
    if rewound:
        for card in mem.effective():
            if card.thread == thread and card.metadata.get("event_id") in rewound:
                mem.retract(card.id, reason="its session was rewound")
    messages = [
        {
            # Not the agent's name, which memdb would take for a person's, and learn from.
            "speaker": "user" if event.author == "user" else "assistant",
            "text": words,
            "at": datetime.fromtimestamp(event.timestamp, UTC),
            "metadata": {**metadata, "event_id": event.id, "author": event.author},
        }
        for event in live
        if not event.partial and (words := _words(event.content))
    ]
    mem.learn(messages, thread=thread)


def _after_rewinds(events: list[Event]) -> tuple[list[Event], set[str]]:
    """The events that stand, and the ids of those that a rewind has undone."""
    live, rewound = list[Event](), set[str]()
    for place, event in enumerate(events):
        if target := event.actions.rewind_before_invocation_id:
            start = next((n for n in range(place) if events[n].invocation_id == target), place)
            rewound.update(undone.id for undone in events[start:place])
        else:
            live.append(event)
    return [event for event in live if event.id not in rewound], rewound


def _words(content: Content | None) -> str:
    parts = content.parts or [] if content else []
    return "\n".join(part.text for part in parts if part.text and not part.thought).strip()


def _entry(card: Card) -> MemoryEntry:
    """ADK shows a model only the text, the author and the time, so a caveat has to be in the text."""
    speaker = card.metadata.get("speaker") if card.kind == "message" else None
    text = card.text.removeprefix(f"{speaker}: ") if speaker else card.text
    if isinstance(card, Hit):
        text = (
            "(outdated) " * (card.outdated_by is not None or not card.is_current) + "(unsure) " * card.is_unsure + text
        )
    return MemoryEntry(
        id=str(card.id),
        content=Content(role="model" if speaker == "assistant" else "user", parts=[Part(text=text)]),
        author=speaker and str(card.metadata.get("author", speaker)),
        timestamp=card.valid_from.isoformat(),
        custom_metadata=card.metadata | ({"key": card.key} if card.key else {}),
    )
