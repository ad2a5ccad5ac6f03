"""The summary of a period, as a document."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.safe_text import printable
from adeusage_tui.documents import summary as documents
from adeusage_tui.ledger.bookmarks import skipped_count
from adeusage_tui.query.grouping import Group, columns_of, groups_of
from adeusage_tui.query.periods import Period
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.usage.grouped import SummaryRow, SummaryTable, account_split, grouped_summary
from adeusage_tui.text.money import known_cost

LongLists = dict[str, Iterable[Any]]  # by their fields in the document


def summary_of(
    view: LedgerView, request: Request, resolution: documents.SummaryResolution, by: Sequence[str] = ()
) -> documents.Summary:
    document, long_lists = summary_in_pieces(view, request, resolution, by)
    return replace(document, **{field: list(items) for field, items in long_lists.items()})


def summary_in_pieces(
    view: LedgerView, request: Request, resolution: documents.SummaryResolution, by: Sequence[str] = ()
) -> tuple[documents.Summary, LongLists]:
    """The summary without the lists that grow with the period, and those lists' items, which are made on demand."""
    by_model = ["model", *account_split(request.filters)]
    buckets, groups = SummaryTable([resolution, *by_model]), SummaryTable(by, nested=True) if by else None
    summary = grouped_summary(view, request, [buckets, groups] if groups else [buckets])
    period, cells, total = summary.period, summary.cells, summary.total
    long_lists: LongLists = {"buckets": map(_bucket, buckets)}
    if groups:
        long_lists["groups"] = (_group(columns_of(by), row) for row in groups)

    models = [_model(group) for group in sorted(groups_of(cells, by_model, period), key=attrgetter("names"))]
    projects = [_project(group, period) for group in groups_of(cells, ["project"], period)]
    money, prices = view.currency, view.prices
    rate = documents.ExchangeRate(money.code, money.per_usd, money.date, money.fetched_at)
    document = documents.Summary(
        from_=period.first.isoformat(),
        to=period.last.isoformat(),
        resolution=resolution,
        time_zone=period.zone.key,
        buckets=[],
        models=sorted(models, key=lambda model: -(model.cost_usd or 0)),
        projects=sorted(projects, key=lambda project: (-project.cost_usd, project.folder)),
        sessions=summary.sessions,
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
        total=documents.Total(total.totals(), _known_usd(total), total.unpriced, total.lower_bound),
        unknown=summary.unknown,
        groups=[] if groups else None,
    )
    return document, long_lists


def _known_usd(tally: Tally) -> float | None:
    return None if (cost := known_cost(tally)) is None else cost / UNITS_PER_USD


def _group(columns: list[str], row: SummaryRow) -> documents.GroupUsage:
    names, tally = dict(zip(columns, row.names, strict=True)), row.tally
    return documents.GroupUsage(
        names, tally.totals(), _known_usd(tally), tally.unpriced, row.sessions, tally.lower_bound
    )


def _usd(units: int, tally: Tally) -> float | None:
    return None if tally.unpriced else units / UNITS_PER_USD


def _bucket(row: SummaryRow) -> documents.Bucket:
    (name, provider, model, *account), tally = row.names, row.tally
    return documents.Bucket(
        slot=name,
        provider=provider,
        model=model,
        account=account[0] if account else None,
        totals=tally.totals(),
        cost_usd=_usd(tally.cost, tally),
        cache_savings_usd=_usd(tally.savings, tally),
        sessions=row.sessions,
        lower_bound_calls=tally.lower_bound,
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
        lower_bound_calls=tally.lower_bound,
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
        client=project.client or None,
        lower_bound_calls=tally.lower_bound,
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
