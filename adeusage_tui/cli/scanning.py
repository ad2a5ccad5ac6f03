"""Opens the workspace for a command and brings it up to date."""

import signal
import sqlite3
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import cache
from typing import TYPE_CHECKING

from adeusage_tui.cli.options import request_of
from adeusage_tui.cli.output import print_note
from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.places import Places
from adeusage_tui.ledger.backups import backup_is_due, make_daily_backup
from adeusage_tui.ledger.connection import OnProgress
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.workspace import Overrides, Workspace

if TYPE_CHECKING:
    from adeusage_tui.demo.workspace import DemoWorkspace


def overrides_of(arguments: Namespace) -> Overrides:
    return Overrides(arguments.time_zone, arguments.currency, arguments.offline)


def exit_on_signals() -> None:
    """Makes a signal to end the process run the `finally` blocks, so that workers are ended and the cursor shown."""
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM,) if sys.platform == "win32" else (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def open_workspace(arguments: Namespace) -> Workspace:
    """The user's workspace. If its ledger needs an upgrade, a terminal shows the progress of that."""
    with _progress_bar("Backing up and upgrading the ledger") as show:
        return Workspace(Places.of_user(), overrides_of(arguments), on_upgrade=show)


@contextmanager
def temporary_demo(arguments: Namespace) -> Iterator["DemoWorkspace"]:
    """A workspace of generated data, which is gone afterwards."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from adeusage_tui.demo.workspace import demo_workspace

    with (
        TemporaryDirectory(prefix="adeusage-demo-") as folder,
        closing(demo_workspace(Path(folder), overrides=overrides_of(arguments))) as demo,
    ):
        yield demo


@contextmanager
def scanned_workspace(arguments: Namespace, *, warn: bool = True, only_reads: bool = False) -> Iterator[Workspace]:
    """The user's workspace, or the demo's, brought up to date for a command.

    Afterwards it says on standard error what may be missing from the result. A command that `only_reads` the ledger can
    run beside its daily backup.
    """
    exit_on_signals()
    if getattr(arguments, "demo", False):
        with temporary_demo(arguments) as demo:
            yield demo
            _note_no_match(demo, arguments)
        return
    with closing(open_workspace(arguments)) as workspace:
        with _progress_bar("Reading transcripts") as show:

            def progress(status: ScanStatus) -> bool:
                if status.running:
                    show(status.done_bytes, status.total_bytes)
                return True

            workspace.catch_up(progress)
        with _backing_up(workspace) if only_reads else nullcontext():
            yield workspace
        _note_no_match(workspace, arguments)
        workspace.back_up()
        if warn:
            workspace.warn_of_risk()
            for warning in workspace.shown_warnings():
                print_note(f"{warning} (see `adeusage doctor`)")


@contextmanager
def _backing_up(workspace: Workspace) -> Iterator[None]:
    """Tries the daily backup on another core meanwhile. If that fails, `Workspace.back_up` meets the cause again."""
    ledger, faults = workspace.places.ledger_file, suppress(sqlite3.DatabaseError, OSError, AdeusageError)

    def attempt() -> None:
        with faults:
            make_daily_backup(ledger, workspace.clock())

    thread = threading.Thread(target=attempt, name="backup")
    with faults:
        if workspace.ask(lambda view: backup_is_due(view.db, ledger, view.now)):
            thread.start()
    try:
        yield
    finally:
        if thread.is_alive():
            thread.join()


def _note_no_match(workspace: Workspace, arguments: Namespace) -> None:
    """Says so if a command's filters leave nothing of its period, whatever the format of its result."""
    sys.stdout.flush()
    if arguments.default_period and any(getattr(arguments, field) for field in arguments.filter_fields or ()):
        from adeusage_tui.reports.usage.no_match import why_no_match

        if why := workspace.ask(lambda view: why_no_match(view, request_of(arguments))):
            print_note(why)


@contextmanager
def _progress_bar(label: str) -> Iterator[OnProgress]:
    """Drawn only on a terminal, and only once there is progress to show."""
    with ExitStack() as stack:

        @cache
        def start() -> OnProgress:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
            task = bar.add_task(label, total=None)
            return lambda done, total: bar.update(task, completed=done, total=total or None)

        yield lambda done, total: start()(done, total) if sys.stderr.isatty() else None
