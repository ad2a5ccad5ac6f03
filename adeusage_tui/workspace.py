"""The ledger, config, prices and scanner of one user, behind the commands, the dashboard and the Python API."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from adeusage_tui.config.load import load_config
from adeusage_tui.config.settings import Config
from adeusage_tui.core.clock import Clock, now_ms
from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.core.mounts import NO_ANSWER, answers, is_hung
from adeusage_tui.core.places import Places
from adeusage_tui.core.zones import local_zone, zone_named
from adeusage_tui.ledger import backups, meta
from adeusage_tui.ledger.connection import NewerLedgerError, OnProgress, is_damage, transaction
from adeusage_tui.ledger.kept_connections import LedgerConnections
from adeusage_tui.ledger.titles import follow_titles_setting
from adeusage_tui.pricing.book import load_prices, price_files
from adeusage_tui.pricing.currency import load_currency
from adeusage_tui.query.view import Caches, LedgerView, Setup
from adeusage_tui.reports.health.dismissal import LastingWarning, dismiss, undismissed
from adeusage_tui.reports.health.warnings import lasting_warnings, warnings_of
from adeusage_tui.scan.folders import CliFolder, cli_folders, remember_accounts
from adeusage_tui.scan.marks import marked_at, set_mark
from adeusage_tui.scan.scanner import Progress, Scanner

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
_STORAGE_ERRORS = (sqlite3.DatabaseError, OSError, AdeusageError)
_CLOSE_WAIT_S = 2
_DISMISSIBLE = ("history", "sync", "watch")  # the other parts' warnings end when their cause is mended
_STOPPED_SCAN = "another adeusage was stopped in the middle of a scan; resume it (fg) or end it"


class Overrides(NamedTuple):
    """Command-line options that outrank the config."""

    time_zone: str | None = None
    currency: str | None = None
    offline: bool = False


class Workspace:
    """One user's ledger, config, prices and scanner.

    It is safe to use from several threads, and questions never wait for a scan.
    """

    def __init__(
        self,
        places: Places,
        overrides: Overrides | None = None,
        clock: Clock = now_ms,
        *,
        read_only: bool = False,
        on_upgrade: OnProgress | None = None,
    ) -> None:
        """Opens the ledger, and upgrades an older one unless `read_only`. `on_upgrade` hears how far that has come."""
        self._read_only = read_only
        self._on_upgrade = on_upgrade
        self.places = places
        self.clock = clock
        self.warnings: dict[str, str] = {}  # by the part that has one; shown until that part clears it
        self._overrides = overrides or Overrides()
        self._read_lock = threading.RLock()
        self._write_lock = threading.RLock()
        self._caches: Caches | None = None
        self._answerer: Executor | None = None
        self._setup_stamp = self._stamp_of_setup()
        self.setup = self._load_setup()
        try:
            self._connect()
        except _STORAGE_ERRORS as error:
            if not is_damage(error):
                raise
            backups.recover(places.ledger_file, clock())
            self._connect()

    @property
    def config(self) -> Config:
        return self.setup.config

    @property
    def offline(self) -> bool:
        return self._overrides.offline or self.config.offline or self.places.downloads_off

    def ask(self, question: Callable[[LedgerView], T]) -> T:
        """Runs a report. A ledger that proves damaged is restored and the question put again."""
        try:
            with self.reading() as view:
                return question(view)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        self._recover()
        self.scan()
        with self.reading() as view:
            return question(view)

    def ask_later(self, question: Callable[[LedgerView], T]) -> "Future[T]":
        """Runs a report on the one thread that is kept for them.

        Questions take turns anyway, and on one thread each can reuse the memory that the last one freed.
        """
        from concurrent.futures import ThreadPoolExecutor

        self._answerer = self._answerer or ThreadPoolExecutor(1, "reports")
        return self._answerer.submit(self.ask, question)

    @contextmanager
    def reading(self) -> Iterator[LedgerView]:
        with self._read_lock, transaction(self._ledger.reader, "DEFERRED") as db:
            caches = self._caches
            if caches is None or caches.setup is not self.setup or caches.generation != meta.generation(db):
                caches = self._caches = Caches(db, self.setup)
            caches.catch_up(db)
            folders = [cli for cli in self.folders if not is_hung(cli.path)]  # reports and probes look into them
            yield LedgerView(db, caches, self.clock(), self.scanner.status, folders)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on a connection of its own so that it does not wait for a whole scan."""
        with closing(self._ledger.new_writer()) as db, transaction(db):
            yield db

    def scan(self, hints: Collection[str] | None = None, progress: Progress = lambda _: True) -> None:
        """Reads what is new in the files that `hints` names, or in all of them.

        A ledger that cannot be written is a warning, not an error, since what it holds is still good.
        """
        with self._write_lock:
            try:
                try:
                    self._scan(hints, progress)
                except _STORAGE_ERRORS as error:
                    if not is_damage(error):
                        raise
                    self._recover()
                    self._scan(None, progress)
                self.warnings.pop("ledger", None)
            except (sqlite3.OperationalError, OSError, NewerLedgerError, backups.StoppedBackupError) as error:
                self._cannot_write(error)
                self.scanner.status = self.scanner.status._replace(failed=True)
            self._warn("stopped scan", _STOPPED_SCAN if self.scanner.met_stopped_scan else None)

    def catch_up(self, progress: Progress = lambda _: True) -> None:
        """Downloads, reloads, scans and syncs once, as an open dashboard's workers do over time."""
        self.download()
        self.reload()
        self.scan(None, progress)
        self.sync()

    def sync(self, *, patient: bool = False) -> None:
        """Trades history with the other machines, if the config names a folder for that. `patient` may put it off."""
        folder, warning = self.config.sync_folder and self.places.expand(self.config.sync_folder), None
        if folder and not answers(folder):
            warning = f"cannot use the sync folder {folder}: {NO_ANSWER}"
        elif folder and "ledger" not in self.warnings:
            from adeusage_tui.exchange.sync import sync

            try:
                with closing(self._ledger.new_writer()) as db:
                    warning = sync(db, self.places, self.config, self.clock(), patient=patient)
            except _STORAGE_ERRORS as error:
                warning = f"cannot sync: {cause_of(error)}"
        self._warn("sync", warning)

    def warn_of_risk(self) -> None:
        """Warns that history is at risk, in the first run that finds it so. Afterwards only `doctor` says it."""
        if "history" in self.warnings or marked_at(self.places, "risk-told") is None:
            from adeusage_tui.reports.health.history import risk_warning

            self._warn("history", warning := self.ask(risk_warning))
            if warning:
                with suppress(OSError):
                    set_mark(self.places, "risk-told")

    def own_warnings(self) -> list[str]:
        """The workspace's own warnings that the user has not dismissed. The ledger is not asked."""
        passing = [text for part, text in self.warnings.copy().items() if part not in _DISMISSIBLE]
        return passing + undismissed(self.places, self.own_lasting_warnings())

    def own_lasting_warnings(self) -> list[LastingWarning]:
        return [LastingWarning.of(text) for part, text in self.warnings.copy().items() if part in _DISMISSIBLE]

    def shown_warnings(self) -> list[str]:
        return [*self.own_warnings(), *self.ask(warnings_of)]

    def dismiss_warnings(self, view: LedgerView) -> None:
        """Dismisses every present warning that can be dismissed."""
        dismiss(self.places, [*self.own_lasting_warnings(), *lasting_warnings(view)])

    def back_up(self) -> None:
        """Makes the daily backup, if it is due."""
        try:
            if self.ask(lambda view: backups.backup_is_due(view.db, self.places.ledger_file, view.now)):
                backups.make_daily_backup(self.places.ledger_file, self.clock())
            self.warnings.pop("backup", None)
        except _STORAGE_ERRORS as error:
            if is_damage(error):
                self._recover()
                self.scan()
            elif "ledger" not in self.warnings:
                self.warnings["backup"] = f"cannot back up the ledger: {cause_of(error)}"

    def download(self) -> None:
        """Refreshes prices and exchange rates, if they are a day old and downloads are allowed."""
        if self.offline:
            return
        from adeusage_tui.pricing.refresh import refresh_exchange_rates, refresh_prices

        refresh_prices(self.places, self.clock())
        if self.setup.currency.problem or self.setup.currency.date:
            refresh_exchange_rates(self.places, self.clock())

    def reload(self) -> bool:
        """Applies a saved config or new prices, and returns whether their files had changed.

        A wrong config is a warning, and the last good one stays.
        """
        if (stamp := self._stamp_of_setup()) == self._setup_stamp:
            return False
        self._setup_stamp = stamp
        try:
            setup = self._load_setup()
            with self._write_lock:
                if setup.config != self.config:
                    self._use_folders(setup.config)
                self.setup = setup
            self.warnings.pop("config", None)
        except AdeusageError as error:
            self.warnings["config"] = str(error)
        return True

    def data_version(self) -> tuple[object, int]:
        """A value that changes whenever this or any other process has written to the ledger."""
        with self._read_lock:
            return self._ledger.identity, self._ledger.reader.execute("PRAGMA data_version").fetchone()[0]

    def close(self) -> None:
        if self._answerer:
            self._answerer.shutdown(cancel_futures=True)
        if self._write_lock.acquire(timeout=_CLOSE_WAIT_S):  # else a scan hangs on a mount, and ends with the process
            try:
                self._disconnect()
            finally:
                self._write_lock.release()

    def _warn(self, part: str, warning: str | None) -> None:
        """Sets a part's warning or, given None, clears it."""
        if warning:
            self.warnings[part] = warning
        else:
            self.warnings.pop(part, None)

    def _disconnect(self) -> None:
        with self._write_lock, self._read_lock:
            self._ledger.close()

    def _scan(self, hints: Collection[str] | None, progress: Progress) -> None:
        if self._ledger.writer is None or self._ledger.was_replaced():
            self._reconnect()
            hints = None
        db = self._ledger.writer or self._ledger.new_writer()  # raises why it cannot be written
        if hints is None:
            remember_accounts(db, self.places, self.config, self.folders)
            follow_titles_setting(db, self.places.ledger_file, self.config.titles)
        self.scanner.scan(db, hints, progress)

    def _connect(self) -> None:
        ledger = LedgerConnections(self.places.ledger_file, read_only=self._read_only, on_upgrade=self._on_upgrade)
        if ledger.write_error:
            self._cannot_write(ledger.write_error)
        self._ledger, self._caches = ledger, None
        self._machine = meta.this_machine(ledger.reader)
        self._use_folders(self.config)

    def _reconnect(self) -> None:
        with self._write_lock, self._read_lock:
            old = self._ledger
            self._connect()
            old.close()

    def _recover(self) -> None:
        with self._write_lock, self._read_lock:
            self._disconnect()  # Windows cannot move an open file
            try:
                backups.recover(self.places.ledger_file, self.clock())
            finally:
                self._connect()

    def _cannot_write(self, error: Exception) -> None:
        if "ledger" not in self.warnings:
            log_error(self.places.log_file, "writing the ledger", error)
        self.warnings["ledger"] = f"cannot write the ledger, so new calls are missing: {cause_of(error)}"

    def _use_folders(self, config: Config) -> None:
        self.folders: list[CliFolder] = cli_folders(self.places, config, self._machine)
        self.scanner = Scanner(self.places, config, self.folders, self.clock)

    def _load_setup(self) -> Setup:
        config, overrides = load_config(self.places.config_file), self._overrides
        zone_name = overrides.time_zone if overrides.time_zone is not None else config.time_zone
        code = overrides.currency or config.currency
        fixed_rate = config.exchange_rate if code.upper() == config.currency.upper() else None
        zone = local_zone() if zone_name is None else zone_named(zone_name)
        prices, currency = load_prices(self.places, config.prices), load_currency(self.places, code, fixed_rate)
        return Setup(self.places, config, zone, prices, currency)

    def _stamp_of_setup(self) -> list[object]:
        paths: list[Path] = [self.places.config_file, *price_files(self.places)]
        return [(path.stat().st_mtime_ns, path.stat().st_size) if os.path.exists(path) else None for path in paths]
