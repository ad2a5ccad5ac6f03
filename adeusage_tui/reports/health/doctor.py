"""What was found, skipped and unpriced. All its text is printable."""

import os
from collections.abc import Iterable
from pathlib import Path

from adeusage_tui import __version__
from adeusage_tui.config.snippets import price_snippet
from adeusage_tui.core.mounts import look_at_each
from adeusage_tui.core.rows import Root
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.shortfalls import reason_for
from adeusage_tui.documents.doctor import (
    Checkup,
    InexactCalls,
    ModelReport,
    Paths,
    PriceReport,
    RateReport,
    RootReport,
    SkippedLine,
    Status,
    SyncReport,
    UnmatchedClientFolder,
    UnmatchedFolder,
)
from adeusage_tui.exchange.sync_state import sync_status
from adeusage_tui.ledger import backups, bookmarks
from adeusage_tui.ledger.accounts import StoredRoot, machine_names, stored_roots
from adeusage_tui.ledger.calls import summed_calls
from adeusage_tui.ledger.connection import BACKUP_FOLDER
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.ledger.people import teammates
from adeusage_tui.ledger.shortfalls import short_calls, undated_calls
from adeusage_tui.pricing.stored import exchange_rates_file, last_attempt, prices_file
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.health.dismissal import LastingWarning, undismissed
from adeusage_tui.reports.health.history import history_report
from adeusage_tui.reports.health.suggestions import suggested_accounts
from adeusage_tui.reports.health.warnings import lasting_warnings
from adeusage_tui.scan.discover import RootStatus

MOST_SKIPPED_LISTED = 1000


def checkup(
    view: LedgerView, warnings: Iterable[str], offline: bool, lasting: Iterable[LastingWarning] = ()
) -> Checkup:
    """The whole report. The other arguments are the workspace's: `lasting` holds its warnings that can be dismissed."""
    lasting = [*lasting, *lasting_warnings(view)]
    dismissible = undismissed(view.places, lasting)
    texts = dict.fromkeys((*warnings, *(warning.text for warning in lasting), *_absent_folders(view)))
    places, prices, cells = view.places, view.prices, view.all_cells()
    skipped = bookmarks.skipped_lines(view.db, MOST_SKIPPED_LISTED)
    own_paths = (places.config_file, places.ledger_file, places.data_dir / BACKUP_FOLDER, places.log_file)
    ledger_parts = (places.ledger_file, Path(f"{places.ledger_file}-wal"))
    return Checkup(
        version=__version__,
        at=view.now,
        machine=printable(machine_names(view.db).get(this_machine(view.db), "")),
        problems=list(map(printable, texts)),
        roots=_roots(view, cells),
        suggestions=suggested_accounts(view),
        skipped_lines=bookmarks.skipped_count(view.db),
        skipped=[SkippedLine(printable(path), line, printable(reason)) for path, line, reason in skipped],
        unpriced=_models([cell for cell in cells if cell.tally.unpriced]),
        estimated=_models([cell for cell in cells if cell.basis == "family" and cell.tally.tokens]),
        lower_bounds=[
            InexactCalls(printable(provider), calls, first, last, reason_for(shortfall))
            for provider, shortfall, calls, first, last in short_calls(view.db)
        ],
        approximate_dates=[
            InexactCalls(printable(provider), calls, first, last, "The CLI wrote no time for them, so it is a guess.")
            for provider, _, calls, first, last in undated_calls(view.db)
        ],
        pricing=PriceReport(
            prices.source, prices.fetched_at, prices.model_count, offline, _download_problem(prices_file(places))
        ),
        rate=_rate(view),
        paths=Paths(*(printable(str(path)) for path in own_paths)),
        has_config=os.path.exists(places.config_file),
        ledger_bytes=sum(part.stat().st_size for part in ledger_parts if part.exists()),
        backups=[backups.made_at(backup) for backup in backups.backups(places.ledger_file)],
        sync=_sync(view),
        dismissed=[printable(warning.text) for warning in lasting if warning.text not in dismissible],
        dismissible=list(map(printable, dismissible)),
        history=history_report(view),
        unmatched_folders=[UnmatchedFolder(*map(printable, pair)) for pair in view.unmatched_folders() if cells],
        unmatched_client_folders=[
            UnmatchedClientFolder(*map(printable, pair)) for pair in view.unmatched_folders(of_clients=True) if cells
        ],
    )


def _absent_folders(view: LedgerView) -> list[str]:
    """Warnings for missing folders that the config names, which may be mistyped."""
    exists = look_at_each([cli.path for cli in view.folders if cli.named or cli.source.is_call_log], os.path.exists)
    return [f"the config names {path}, which does not exist" for path, is_there in exists.items() if not is_there]


def _roots(view: LedgerView, cells: list[Cell]) -> list[RootReport]:
    """The folders that are read, then those of which the ledger only has history."""
    db, machine = view.db, this_machine(view.db)
    stored = {row.root: row for row in stored_roots(db)}
    machines, summed, quiet = (
        machine_names(db),
        summed_calls(db),
        {} if view.scan.running else bookmarks.quiet_roots(db),
    )
    cells_by_root = grouped(cells, lambda cell: cell.origin.root)
    defaults = {cli.root for cli in view.folders if cli.is_default and not (cli.named or cli.source.is_call_log)}
    people = teammates(db, view.config.person)
    scanned = grouped(view.scan.roots, lambda status: status.root)

    def report(root: Root, path: str, status: Status, message: str | None = None) -> RootReport:
        row, own = stored.get(root) or StoredRoot(-1, "", "", "", ""), cells_by_root.get(root, [])
        return RootReport(
            provider=printable(root.provider),
            account=printable(row.account or root.provider),
            machine=printable(machines.get(root.machine, root.machine)),
            path=printable(path),
            status=status,
            message=message and printable(message),
            files=sum(folder.files for folder in scanned.get(root, [])),
            calls=sum(cell.tally.calls for cell in own),
            summed_calls=summed.get(row.id, 0),
            files_without_calls=quiet.get(row.id, 0),
            last_call_at=max((cell.last_at for cell in own), default=None),
            person=printable(people[root.machine]) if root.machine in people else None,
            unused=status == "missing" and root in defaults and not own,
        )

    read = [report(cli.root, str(cli.path), *_status(scanned.get(cli.root, []))) for cli in view.folders]
    listed = {cli.root for cli in view.folders}
    read += [report(root, own[0].path, *_status(own)) for root, own in scanned.items() if root not in listed]  # hung
    others = sorted(cells_by_root.keys() - listed - scanned.keys(), key=lambda root: (root.machine != machine, root))
    return read + [report(root, root.path, "kept" if root.machine == machine else "imported") for root in others]


def _status(folders: list[RootStatus]) -> tuple[Status, str | None]:
    """The status of a CLI's folder, which may hold several folders of transcripts."""
    if failed := [folder for folder in folders if folder.status == "failed"]:
        return "failed", failed[0].message
    if any(folder.status == "ok" for folder in folders):
        return "ok", None
    return ("missing", f"{folders[0].path} does not exist") if folders else ("pending", None)


def _models(cells: list[Cell]) -> list[ModelReport]:
    reports = []
    for own in grouped(cells, lambda cell: cell.model.strip().lower()).values():
        tally, latest = total_of(own), max(own, key=lambda cell: cell.last_at)
        model = latest.model.strip()
        snippet = price_snippet(model) if model else None
        reports.append(ModelReport(printable(model), tally.calls, tally.tokens, latest.priced_as, snippet))
    return sorted(reports, key=lambda report: (-report.tokens, report.model))


def _rate(view: LedgerView) -> RateReport | None:
    money = view.currency
    if money.code == "USD":
        return None
    problem = _download_problem(exchange_rates_file(view.places)) if money.date else None
    return RateReport(money.code, money.per_usd, money.date, money.fetched_at, problem)


def _sync(view: LedgerView) -> SyncReport | None:
    if (sync := sync_status(view.db, view.places, view.config)) is None:
        return None
    machines, refused = list(map(printable, sync.machines)), list(map(printable, sync.refused))
    return SyncReport(sync.folder, sync.written_at, sync.merged_at, machines, refused)


def _download_problem(path: Path) -> str | None:
    problem = last_attempt(path).problem
    return problem and printable(problem)
