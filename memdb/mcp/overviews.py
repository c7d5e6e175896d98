"""What `remember` answers without a query: the profile and the latest cards, or one key's history."""

from datetime import UTC, datetime

from memdb import AsyncScope, Card, Event, InvalidInputError
from memdb.client import statements
from memdb.mcp.tool import NOTE_TOKENS, element, fitted, memory
from memdb.results.context import estimated_tokens
from memdb.results.display import moment

PROFILE_SHARE = 2 / 3

_LATEST = f"""
    select {statements.columns(Card)} from memdb.effective(:scope, :as_of, :max_event_id) r
    where r.kind <> 'passage' and r.id <> all (:card_ids) order by r.valid_from desc, r.id desc limit :k
"""


async def overview(mem: AsyncScope, as_of: datetime | None, limit: int, max_tokens: int) -> str:
    """Whole cards only, and none twice."""
    profile = await mem.profile(as_of=as_of)
    room = max_tokens - NOTE_TOKENS - estimated_tokens("<profile>\n</profile>\n<latest>\n</latest>\n")
    first = _that_fit(profile, PROFILE_SHARE * room)
    arguments = {"scope": mem.name, "card_ids": [card.id for card in first], "k": limit}
    latest = await mem._scoped.reader().all(
        statements.select(_LATEST, statements.reader(Card), **arguments, **mem._scoped.pin.clocks(as_of, None))
    )
    sections = {"profile": first, "latest": _that_fit(latest, room - sum(map(_tokens, first)))}
    lines = [f"<{tag}>\n{''.join(map(_line, cards))}</{tag}>" for tag, cards in sections.items() if cards]
    if {*profile, *latest} - {*first, *sections["latest"]}:
        lines.append("More did not fit: give a query, or raise max_tokens.")
    return "\n".join(lines) or f"Nothing is remembered {'at that time' if as_of else 'yet'}."


def _that_fit(cards: list[Card], room: float) -> list[Card]:
    kept = []
    for card in cards:
        if (tokens := _tokens(card)) <= room:
            kept.append(card)
            room -= tokens
    return kept


def _line(card: Card) -> str:
    return memory(card, card.text) + "\n"


def _tokens(card: Card) -> int:
    return estimated_tokens(_line(card))


async def history(mem: AsyncScope, key: str, as_of: datetime | None, max_tokens: int) -> str:
    """Newest first, so that it is the oldest that do not fit."""
    if not (events := await mem.history(key)):
        raise InvalidInputError(f"nothing was ever saved under the key {key!r}", "Find its key with a query.")
    held, now = await mem.get(key, as_of=as_of), as_of or datetime.now(UTC)

    def line(event: Event) -> str:
        if event.valid_from is None:
            tag = "forgotten" if event.card_id is None else "undone"
            return element(tag, event.reason or "", id=event.card_id, date=moment(event.at or now)[:16])
        status = "current" if held and held.id == event.id else "scheduled" if event.valid_from > now else "outdated"
        return element("memory", event.text or "", id=event.id, date=moment(event.valid_from)[:16], status=status)

    return fitted("history", [line(event) for event in reversed(events)], max_tokens, "raise max_tokens")
