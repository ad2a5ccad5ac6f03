"""The summary of a period, as a document or as groups for tables."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.safe_text import printable
from adeusage_tui.documents import summary as documents
from adeusage_tui.ledger.bookmarks import skipped_count
from adeusage_tui.query.cells import Cell, merged
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.grouping import Group, groups_of, sessions_of, with_usage
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.text.money import Locale

_DAYS_A_PART = 90


class GroupedSummary(NamedTuple):
    locale: Locale
    period: Period
    total: Tally
    sessions: int
    tables: list[list[Group]]  # one for each grouping that was asked for
    scan: ScanStatus
    prices_at: int


def account_split(filters: Filters) -> list[str]:
    """The further grouping of every row of a summary that names accounts."""
    return [] if filters.accounts is None else ["account"]


def grouped_summary(view: LedgerView, request: Request, tables: Sequence[Sequence[str]]) -> GroupedSummary:
    """The period's calls, grouped once by each of `tables`."""
    period, start, end, filters = request.resolve(view)
    cells = with_usage(view.cells(start, end, filters))
    groups = [groups_of(cells, by, period) for by in tables]
    sessions = len(sessions_of(cells))
    return GroupedSummary(view.locale, period, total_of(cells), sessions, groups, view.scan, view.prices.fetched_at)


def summary_of(view: LedgerView, request: Request, resolution: documents.SummaryResolution) -> documents.Summary:
    period, _, _, filters = request.resolve(view)
    period.check_size(resolution)
    by_model = ["model", *account_split(filters)]
    buckets: list[documents.Bucket] = []
    sessions: set[str] = set()
    cells: list[Cell] = []
    for part, own in _in_parts(view, period, filters):
        buckets += map(_bucket, groups_of(own, [resolution, *by_model], part))
        sessions |= sessions_of(own)
        cells = merged(cells + own, _row_of)

    models = [_model(group) for group in sorted(groups_of(cells, by_model, period), key=attrgetter("names"))]
    projects = [_project(group, period) for group in groups_of(cells, ["project"], period)]
    money, prices = view.currency, view.prices
    rate = documents.ExchangeRate(money.code, money.per_usd, money.date, money.fetched_at)
    return documents.Summary(
        from_=period.first.isoformat(),
        to=period.last.isoformat(),
        resolution=resolution,
        time_zone=period.zone.key,
        buckets=buckets,
        models=sorted(models, key=lambda model: -(model.cost_usd or 0)),
        projects=sorted(projects, key=lambda project: (-project.cost_usd, project.folder)),
        sessions=len(sessions),
        scan=_scan(view),
        pricing=documents.PricingInfo(prices.source, prices.fetched_at, prices.model_count),
        roots=[
            documents.RootInfo(
                root.provider, printable(root.path), root.status, root.message and printable(root.message)
            )
            for root in view.scan.roots
        ],
        rate=None if money.code == "USD" else rate,
        accounts=[
            documents.AccountInfo(
                id=account.id, label=account.label, color=account.color or None, kind=account.provider
            )
            for account in view.accounts_with_calls()
        ],
    )


def _in_parts(view: LedgerView, period: Period, filters: Filters) -> Iterator[tuple[Period, list[Cell]]]:
    """Runs of days, oldest first. A long period bypasses the cache, so that years need no more memory than months."""
    for offset in range(0, period.days, _DAYS_A_PART):
        first = period.first + timedelta(days=offset)
        part = Period(first, first + timedelta(days=min(_DAYS_A_PART, period.days - offset) - 1), period.zone)
        reader = view if part == period else view.with_own_caches()
        yield part, with_usage(reader.cells(part.start, part.end, filters))


def _row_of(cell: Cell) -> Hashable:
    """All that the models and projects tell apart."""
    return cell.origin.provider, cell.model, cell.origin.account, cell.origin.project, cell.basis


def _usd(units: int, tally: Tally) -> float | None:
    return None if tally.unpriced else units / UNITS_PER_USD


def _bucket(group: Group) -> documents.Bucket:
    (name, provider, model, *account), tally = group.names, group.tally
    return documents.Bucket(
        slot=name,
        provider=provider,
        model=model,
        account=account[0] if account else None,
        totals=tally.totals(),
        cost_usd=_usd(tally.cost, tally),
        cache_savings_usd=_usd(tally.savings, tally),
        sessions=len(group.sessions),
    )


def _model(group: Group) -> documents.ModelUsage:
    (provider, model, *account), tally, (basis, priced_as) = group.names, group.tally, group.basis
    return documents.ModelUsage(
        provider=provider,
        model=model,
        account=account[0] if account else None,
        totals=tally.totals(),
        cost_usd=_usd(tally.cost, tally),
        price_basis=basis,
        priced_as=priced_as,
    )


def _project(group: Group, period: Period) -> documents.ProjectUsage:
    project, tally = group.cells[0].origin.project, group.tally
    providers = sorted(groups_of(group.cells, ["provider"], period), key=attrgetter("names"))
    return documents.ProjectUsage(
        folder=project.folder,
        name=project.name,
        project_id=project.id,
        by_provider={
            own.names[0]: documents.ProviderShare(own.tally.cost / UNITS_PER_USD, own.tally.tokens) for own in providers
        },
        totals=tally.totals(),
        cost_usd=tally.cost / UNITS_PER_USD,
        unpriced_calls=tally.unpriced,
    )


def _scan(view: LedgerView) -> documents.ScanInfo:
    scan = view.scan
    return documents.ScanInfo(
        at=scan.at,
        files=scan.files,
        changed_files=scan.changed_files,
        duration_ms=scan.duration_ms,
        running=scan.running,
        failed=scan.failed,
        skipped_lines=skipped_count(view.db),
    )
