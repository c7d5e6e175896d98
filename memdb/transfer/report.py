"""What an import did, as JSON."""

from typing import Any

from memdb.transfer.records import Bad, Summary

SKIPPED_IN_JSON = 1000


def outcomes(summary: Summary) -> dict[str, int]:
    return {name: summary.outcomes[name] for name in ("created", "superseded", "unchanged")} | summary.outcomes


def json_report(
    summary: Summary, scopes: list[str], embedded: int, dry_run: bool, skipped: list[Bad]
) -> dict[str, Any]:
    return outcomes(summary) | {
        "embedded": embedded,
        "dry_run": dry_run,
        "scopes": scopes,
        "formats": summary.formats,
        "left_out": +summary.left_out,
        "changed": +summary.changed,
        "notes": sorted(map(_storable, summary.notes)),
        "moved_to_metadata": sorted(map(_storable, summary.moved_to_metadata)),
        "bad_records": [{"place": _storable(bad.place), "error": _storable(bad.error.message)} for bad in skipped],
    }


def _storable(text: str) -> str:
    """A file's name, or a field's, may hold bytes that are not text."""
    return text.encode(errors="replace").decode()
