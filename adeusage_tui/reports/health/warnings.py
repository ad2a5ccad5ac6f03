"""Reasons why the figures may be short of the truth."""

from adeusage_tui.core.clock import WEEK_MS
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.backups import recovery_note
from adeusage_tui.ledger.bookmarks import quiet_roots, skipped_by_file
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.dismissal import LastingWarning, undismissed
from adeusage_tui.reports.limits.budgets import budget_warnings
from adeusage_tui.text.figures import counted


def warnings_of(view: LedgerView) -> list[str]:
    """The warnings that the user has not dismissed: one line each, the gravest first. They can hold users' text."""
    return undismissed(view.places, lasting_warnings(view))


def lasting_warnings(view: LedgerView) -> list[LastingWarning]:
    """All warnings about the ledger's content, dismissed or not."""
    texts = [note] if (note := recovery_note(view.db, since=view.now - WEEK_MS)) else []
    texts += [f"cannot read {root.provider}: {root.message}" for root in view.scan.roots if root.status == "failed"]
    warnings = list(map(LastingWarning.of, texts))
    if not view.scan.running and (quiet := quiet_roots(view.db)):
        for root in stored_roots(view.db):
            if root.id in quiet:
                files = counted(quiet[root.id], "newest file")
                text = f"{root.provider}: no calls in its {files}; the format may have changed"
                warnings.append(LastingWarning(text, {f"no calls in {root.path}": 1}))
    if skipped := skipped_by_file(view.db):
        warnings.append(LastingWarning(f"{counted(sum(skipped.values()), 'line')} skipped", skipped))
    return warnings + [LastingWarning.of(text) for text in (view.currency.problem, *budget_warnings(view)) if text]
