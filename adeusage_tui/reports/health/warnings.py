"""Reasons why the figures may be short of the truth."""

from adeusage_tui.core.clock import WEEK_MS
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.backups import recovery_note
from adeusage_tui.ledger.bookmarks import quiet_roots, skipped_count
from adeusage_tui.query.view import LedgerView
from adeusage_tui.text.figures import counted


def warnings_of(view: LedgerView) -> list[str]:
    """One line each, the gravest first. They can hold users' text."""
    warnings = [note] if (note := recovery_note(view.db, since=view.now - WEEK_MS)) else []
    warnings += [f"cannot read {root.provider}: {root.message}" for root in view.scan.roots if root.status == "failed"]
    if not view.scan.running and (quiet := quiet_roots(view.db)):
        warnings += [
            f"{root.provider}: no calls in its {counted(quiet[root.id], 'newest file')}; the format may have changed"
            for root in stored_roots(view.db)
            if root.id in quiet
        ]
    if skipped := skipped_count(view.db):
        warnings.append(f"{counted(skipped, 'line')} skipped")
    if view.currency.problem:
        warnings.append(view.currency.problem)
    return warnings
