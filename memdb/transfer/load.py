"""Files into a store, in one transaction."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing

from memdb._failures import located
from memdb.client import embedding
from memdb.client.sync.database import Database
from memdb.client.writing.sync.cards import finish_deferred
from memdb.models.embedders import Embedder
from memdb.transfer import readers
from memdb.transfer.card_writer import CardWriter
from memdb.transfer.event_writer import EventWriter
from memdb.transfer.ledger import Ledger
from memdb.transfer.records import Bad, Entry, Settings, Summary, Withdrawn
from memdb.transfer.source import Source


def load(
    database: Database,
    scope: str,
    sources: Iterable[Source],
    settings: Settings,
    summary: Summary,
    *,
    skip: Callable[[Bad], None] | None = None,
    dry_run: bool = False,
) -> list[str]:
    """Returns the scopes that it loaded. Embed them afterwards: no model runs here, since they are locked.

    A bad record is an error or, if there is a `skip`, is passed to it. A dry run does it all, and rolls it back.
    """

    def refuse(bad: Bad) -> None:
        if skip is None:
            with located(bad.place):
                raise bad.error
        summary.outcomes["skipped"] += 1
        skip(bad)

    model = database.embedder
    dimensions = _dimensions(model)
    database._store.require_schema()
    written = Counter[str]()
    with database._store.transaction(keep=not dry_run) as store, closing(Ledger()) as ledger:
        for source in sources:
            writer: CardWriter | EventWriter | None = None
            section: str | None = None  # of an export, whose ids count anew in each scope
            for item in readers.read(source, settings, summary):
                if isinstance(item, Bad):
                    if writer:
                        writer.flush()  # Errors come in the order of the file.
                    refuse(item)
                    continue
                if isinstance(item, Entry | Withdrawn):
                    if not isinstance(writer, CardWriter):
                        ledger.clear()
                        is_fresh = Database(store).scope(scope).head() == 0
                        writer = CardWriter(store, scope, ledger, summary, refuse, is_fresh, dimensions)
                    if isinstance(item, Withdrawn):
                        writer.withdraw(item)
                        continue
                    writer.add(item)
                else:
                    if not isinstance(writer, EventWriter) or item.scope != section:
                        if writer:
                            writer.flush()
                        ledger.clear()
                        summary.threads.add(None)
                        section, target = item.scope, item.scope if settings.all_scopes else scope
                        writer = EventWriter(store, target, ledger, summary, refuse, model.name if model else None)
                    writer.add(item)
                written[writer.scope] += 1
            if writer:
                writer.flush()
        if not dry_run:
            for name, count in written.items():
                finish_deferred(store, name, count)
    return list(written)


def _dimensions(model: Embedder | None) -> int | None:
    """A model that cannot run should fail before anything is written."""
    return embedding.query_vector(model, "memdb", None).dimensions() if model else None
