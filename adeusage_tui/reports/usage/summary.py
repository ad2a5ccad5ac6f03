"""The summary of a period, in the shape of `contracts.summary.Summary`."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from datetime import timedelta
from typing import Any

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.ledger.bookmarks import skipped_count
from adeusage_tui.pricing.rates import Basis
from adeusage_tui.query.cells import Cell, merged, session_count
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.periods import Period, Resolution, Slot
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView

Document = dict[str, Any]

_DAYS_A_PART = 90
_LEAST_CERTAIN_FIRST: tuple[Basis, ...] = ("unknown", "family", "override", "exact")


def used_cells(view: LedgerView, start: int, end: int, filters: Filters) -> list[Cell]:
    """Without the failures that reported no usage."""
    return [cell for cell in view.cells(start, end, filters) if cell.tally.calls or cell.tally.tokens]


def by_slot(cells: list[Cell], slots: list[Slot]) -> dict[int, list[Cell]]:
    """Keyed by the slot's index."""
    starts = [slot.start for slot in slots]
    return grouped(cells, lambda cell: bisect_right(starts, cell.start) - 1)


def basis_of(cells: list[Cell]) -> tuple[Basis, str | None]:
    """The least certain basis among one model's cells, and the entry that last matched."""
    present = {cell.basis for cell in cells}
    basis = next(basis for basis in _LEAST_CERTAIN_FIRST if basis in present)
    return basis, max((cell for cell in cells if cell.basis == basis), key=lambda cell: cell.last_at).priced_as


def account_document(account: Account) -> Document:
    return {"id": account.id, "label": account.label} | ({"color": account.color} if account.color else {})


def summary_document(view: LedgerView, period: Period, resolution: Resolution, filters: Filters) -> Document:
    slots = period.slots(resolution)
    names = ("provider", "model") if filters.accounts is None else ("provider", "model", "account")

    def by_model(cells: list[Cell]) -> list[tuple[Document, list[Cell]]]:
        groups = grouped(cells, lambda cell: (cell.origin.provider, cell.model, cell.origin.account)[: len(names)])
        return [(dict(zip(names, key, strict=True)), groups[key]) for key in sorted(groups)]

    buckets: list[Document] = []
    sessions: set[str] = set()
    cells: list[Cell] = []
    for part in _in_parts(view, period, filters):
        for index, in_slot in sorted(by_slot(part, slots).items()):
            buckets += ({"slot": slots[index].name, **model, **_bucket(own)} for model, own in by_model(in_slot))
        sessions.update(cell.origin.session for cell in part)
        cells = merged(cells + part, _row_of)

    scan, currency = view.scan, view.currency
    return {
        "from": period.first.isoformat(),
        "to": period.last.isoformat(),
        "resolution": resolution,
        "timeZone": period.zone.key,
        "buckets": buckets,
        "models": _most_expensive_first([model | _model(own) for model, own in by_model(cells)]),
        "projects": _projects(cells),
        "sessions": len(sessions),
        "scan": {
            "at": scan.at,
            "files": scan.files,
            "changedFiles": scan.changed_files,
            "durationMs": scan.duration_ms,
            "running": scan.running,
            "failed": scan.failed,
            "skippedLines": skipped_count(view.db),
        },
        "pricing": {
            "source": view.prices.source,
            "fetchedAt": view.prices.fetched_at,
            "models": view.prices.model_count,
        },
        "roots": [
            {
                "provider": root.provider,
                "path": printable(root.path),
                "status": root.status,
                "message": root.message and printable(root.message),
            }
            for root in scan.roots
        ],
        "rate": None
        if currency.code == "USD"
        else {
            "currency": currency.code,
            "rate": currency.per_usd,
            "date": currency.date,
            "fetchedAt": currency.fetched_at,
        },
        "accounts": [account_document(account) | {"kind": account.provider} for account in view.accounts_with_calls()],
    }


def _in_parts(view: LedgerView, period: Period, filters: Filters) -> Iterator[list[Cell]]:
    """Whole days, oldest first. A long period bypasses the cache, so that years need no more memory than months."""
    for offset in range(0, period.days, _DAYS_A_PART):
        first = period.first + timedelta(days=offset)
        part = Period(first, first + timedelta(days=min(_DAYS_A_PART, period.days - offset) - 1), period.zone)
        yield used_cells(view if part == period else view.with_own_caches(), part.start, part.end, filters)


def _row_of(cell: Cell) -> Hashable:
    """All that the models and projects tell apart."""
    return cell.origin.provider, cell.model, cell.origin.account, cell.origin.project, cell.basis


def _usd(units: int, tally: Tally) -> float | None:
    return None if tally.unpriced else units / UNITS_PER_USD


def _most_expensive_first(rows: list[Document]) -> list[Document]:
    return sorted(rows, key=lambda row: -(row["costUsd"] or 0))


def _bucket(cells: list[Cell]) -> Document:
    tally = total_of(cells)
    return {
        "totals": tally.totals(),
        "costUsd": _usd(tally.cost, tally),
        "cacheSavingsUsd": _usd(tally.savings, tally),
        "sessions": session_count(cells),
    }


def _model(cells: list[Cell]) -> Document:
    tally, (basis, priced_as) = total_of(cells), basis_of(cells)
    return {"totals": tally.totals(), "costUsd": _usd(tally.cost, tally), "priceBasis": basis, "pricedAs": priced_as}


def _projects(cells: list[Cell]) -> list[Document]:
    rows = []
    for project, own in grouped(cells, lambda cell: cell.origin.project).items():
        tally = total_of(own)
        providers = {name: total_of(part) for name, part in grouped(own, lambda cell: cell.origin.provider).items()}
        rows.append(
            {
                "folder": project.folder,
                "name": project.name,
                "projectId": project.id,
                "byProvider": {
                    name: {"costUsd": part.cost / UNITS_PER_USD, "tokens": part.tokens}
                    for name, part in sorted(providers.items())
                },
                "totals": tally.totals(),
                "costUsd": tally.cost / UNITS_PER_USD,
                "unpricedCalls": tally.unpriced,
            }
        )
    return _most_expensive_first(sorted(rows, key=lambda row: row["folder"]))
