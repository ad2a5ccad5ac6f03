"""Whether history is at risk, and which of it is probably lost already."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, WEEK_MS
from adeusage_tui.core.safe_text import printable
from adeusage_tui.documents.doctor import DeletingFolder, HistoryReport
from adeusage_tui.documents.summary import UnknownSpan
from adeusage_tui.ledger.accounts import StoredRoot, machine_names, stored_roots
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.scan.coverage import coverage_of, retention_of
from adeusage_tui.scan.marks import mark_file, marked_at


class TimeSpan(NamedTuple):
    start: int  # 0 for all the time before `end`
    end: int


def unknown_spans(view: LedgerView, filters: Filters = NO_FILTERS) -> list[TimeSpan]:
    """The spans of time in which calls that pass the filters may have been deleted before they were read.

    Finding no calls there does not mean that nothing was spent.
    """
    return [span for _, span in _gaps(view, filters)]


def overlaps(spans: list[TimeSpan], start: int, end: int) -> bool:
    return any(span.start < end and start < span.end for span in spans)


def has_unknown_days(view: LedgerView, period: Period, filters: Filters = NO_FILTERS) -> bool:
    """Whether the period's sums are only lower bounds."""
    return overlaps(unknown_spans(view, filters), period.start, period.end)


def unknown_days(view: LedgerView, period: Period | None = None, filters: Filters = NO_FILTERS) -> list[UnknownSpan]:
    """The unknown spans as days of each account, cut to the period if there is one."""
    zone, days = period.zone if period else view.zone, []
    for root, (start, end) in _gaps(view, filters):
        if period:
            start, end = max(start, period.start), min(end, period.end)
        if start < end:
            first = str(day_of(start, zone)) if start else None
            days.append(UnknownSpan(printable(root.account), first, str(day_of(end - 1, zone))))
    return days


def history_report(view: LedgerView) -> HistoryReport:
    places, scheduler = view.places, None
    with suppress(OSError):
        scheduler = printable(mark_file(places, "schedule-installed").read_text("utf-8", "replace").strip())
    installed_at, ran_at = marked_at(places, "schedule-installed"), marked_at(places, "schedule-ran")
    scanned_at = marked_at(places, "status-scanned") if view.config.background_scan else None
    deleting = list(_deleting(view))
    # Whatever collects must have shown itself well within the time for which transcripts are kept.
    lately = min([WEEK_MS, *(folder.kept_days * DAY_MS / 2 for folder in deleting)])
    is_collected = any(at and abs(view.now - at) < lately for at in (installed_at, ran_at, scanned_at))
    unknown = unknown_days(view)
    return HistoryReport(bool(deleting) and not is_collected, deleting, scheduler, ran_at, scanned_at, unknown)


def risk_warning(view: LedgerView) -> str | None:
    if not (report := history_report(view)).at_risk:
        return None
    soonest = min(report.deleting, key=lambda folder: folder.kept_days)
    return f"{soonest.label} deletes history after {soonest.kept_days:g} days; `adeusage collect --install` keeps it"


def _gaps(view: LedgerView, filters: Filters) -> Iterator[tuple[StoredRoot, TimeSpan]]:
    """The unknown spans of each root.

    A deleted call can have been of any project, branch or model, so only the other filters apply.
    """
    machines = machine_names(view.db)
    for root in stored_roots(view.db):
        own = {
            "accounts": root.account,
            "providers": root.provider,
            "machines": machines.get(root.machine),
            "people": "",
        }
        passes = all(own[field] in values for field, values in filters.in_force().items() if field in own)
        if passes and (coverage := coverage_of(view.db, root.id)):
            yield from ((root, TimeSpan(*gap)) for gap in coverage.gaps)


def _deleting(view: LedgerView) -> Iterator[DeletingFolder]:
    """The folders in use from which a CLI deletes transcripts within a year."""
    in_use = {root.root for root in view.scan.roots if root.files}
    for cli in view.folders:
        if cli.root in in_use and (kept := retention_of(cli)) and kept.days < 365:
            yield DeletingFolder(cli.source.label, kept.days, kept.setting, printable(str(cli.path / kept.file)))
