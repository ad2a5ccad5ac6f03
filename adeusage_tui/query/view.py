"""One consistent look at the ledger, with the prices and names that apply to it."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple
from zoneinfo import ZoneInfo

from adeusage_tui.config.settings import Config
from adeusage_tui.core.clock import END_OF_TIME, QUARTER_MS, quarter_end, quarter_start
from adeusage_tui.core.money import Currency
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger import in_use, meta
from adeusage_tui.ledger.accounts import Account, stored_accounts
from adeusage_tui.ledger.people import machine_labels
from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.rates import Basis, Rates
from adeusage_tui.query.cells import Cell, Cells
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.memo import Changes, Memo, MemoEntry
from adeusage_tui.query.origins import Origin, Origins
from adeusage_tui.query.tally import Tally, priced
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.text.money import Locale

_FEW_QUARTERS = 8


class Setup(NamedTuple):
    """All that follows from the config and the price files."""

    places: Places
    config: Config
    zone: ZoneInfo
    prices: PriceBook
    currency: Currency


class Caches:
    """What views share in memory. It holds for one setup and one generation of the ledger."""

    def __init__(self, db: Connection, setup: Setup, origins: Origins | None = None) -> None:
        self.setup = setup
        self.generation = meta.generation(db)
        self.revision = meta.revision(db)
        self.origins = origins or Origins(db, setup.config, setup.places)
        self.cells = Cells(setup.prices, self.origins, setup.places.ledger_file)
        self.memo_entries: dict[str, MemoEntry] = {}

    def catch_up(self, db: Connection) -> None:
        if (revision := meta.revision(db)) != self.revision:
            self.cells.expire(meta.changed_quarters(db, self.revision))
            self.origins.catch_up(db, self.revision)
            self.revision = revision


class LedgerView:
    """The ledger at one moment. It is good only inside `Workspace.ask`, so an answer must not hold on to it."""

    def __init__(self, db: Connection, caches: Caches, now: int, scan: ScanStatus, folders: list[CliFolder]) -> None:
        self.db = db
        self.now = now
        self.scan = scan
        self.folders = folders
        self.places, self.config, self.zone, self.prices, self.currency = caches.setup
        self.revision = caches.revision
        self.memo = Memo(caches.memo_entries, db, caches.revision, now)
        self._caches = caches

    @property
    def locale(self) -> Locale:
        return Locale(self.now, self.zone, self.currency)

    def cells(self, start: int, end: int, filters: Filters = NO_FILTERS) -> list[Cell]:
        """The calls from `start` up to `end`, in no order. Cells of failures alone have `tally.calls` 0."""
        if not (span := self.call_span()):
            return []
        start = max(start, quarter_start(span[0]))
        end = min(end, quarter_end(span[1]))
        if start >= end:
            return []
        first, last, cache = quarter_end(start - 1), quarter_start(end), self._caches.cells
        if first >= last:
            return filters.keep(cache.summed(self.db, start, end))
        cells = cache.between(self.db, first, last)
        for edge in ((start, first), (last, end)):
            if edge[0] < edge[1]:
                cells += cache.summed(self.db, *edge)
        return filters.keep(cells)

    def with_own_caches(self) -> "LedgerView":
        """A view of the same moment that shares no cache, so that what it loads is freed with it."""
        caches = Caches(self.db, self._caches.setup, self._caches.origins.emptied())
        return LedgerView(self.db, caches, self.now, self.scan, self.folders)

    def all_cells(self, filters: Filters = NO_FILTERS) -> list[Cell]:
        return self.cells(0, END_OF_TIME, filters)

    def tasks(self) -> Mapping[str, Task]:
        return self._caches.origins.tasks(self.db)

    def origin_of(self, task: Task) -> Origin:
        """Where a task began, which is all that is known of one without calls."""
        self.tasks()
        return self._caches.origins.describe(task.id, task.root, task.folder, task.branch)

    def sample_origins(self) -> list[Origin]:
        """Origins that have, between them, every account, folder and branch of the ledger's calls."""

        def update(known: list[int], _: object = None) -> list[int]:
            return known + in_use.sample_origins(self.db, after_id=max(known, default=0))

        ids = self.memo.kept("sample origins", lambda: update([]), update)
        origins = self._caches.origins.by_id(self.db, set(ids))
        return [origins[number] for number in ids]

    def rates_of(self, call: Call) -> Rates | None:
        provider = call.root.provider
        return self.prices.rates(provider, call.model, call.at, call.prompt_tokens, call.speed, call.tier, call.geo)

    def tally_of(self, call: Call) -> Tally:
        return self.price(call)[0]

    def price(self, call: Call) -> tuple[Tally, Basis]:
        counts = (call.calls, call.input, call.cache_read, call.cache_write, call.cache_write_1h, call.output)
        failed, is_short = int(bool(call.error)), bool(call.shortfall)
        rates = self.rates_of(call)
        return priced(
            rates, (*counts, call.reasoning), call.searches, call.charge, failed, is_short, call.approximate_cost
        )

    def accounts(self) -> dict[str, Account]:
        """Every account the ledger has heard of, with or without calls."""
        return stored_accounts(self.db)

    def accounts_with_calls(self) -> list[Account]:
        def update(known: set[str], changes: Changes) -> set[str]:
            """The query walks every origin, so a live call must not repeat it."""
            starts = changes.quarter_starts
            if len(starts) > _FEW_QUARTERS:
                return stored_calls.accounts_with_calls(self.db)
            return known | {cell.origin.account for start in starts for cell in self.cells(start, start + QUARTER_MS)}

        named = self.memo.kept("accounts with calls", lambda: stored_calls.accounts_with_calls(self.db), update)
        return [account for account in self.accounts().values() if account.id in named]

    def unmatched_folders(self, *, of_clients: bool = False) -> list[tuple[str, str]]:
        """The entries of `folders` in the config that take in no call, each with its project's id or client's name."""
        return self._caches.origins.unmatched_folders(of_clients=of_clients)

    def origins(self, ids: set[int]) -> Mapping[int, Origin]:
        """The origins by their ids in the ledger: those asked for, and any others that were loaded before."""
        return self._caches.origins.by_id(self.db, ids)

    def machines(self) -> list[str]:
        return sorted(set(machine_labels(self.db, self.config.person).values()))

    def call_span(self) -> tuple[int, int] | None:
        """The times of the first call and the last. None for an empty ledger."""
        return stored_calls.call_span(self.db)
