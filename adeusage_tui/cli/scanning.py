"""Opens the workspace for a command and brings it up to date."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from adeusage_tui.cli.output import print_note
from adeusage_tui.core.places import Places
from adeusage_tui.scan.scanner import Progress, ScanStatus
from adeusage_tui.workspace import Overrides, Workspace


def overrides_of(arguments: Namespace) -> Overrides:
    return Overrides(arguments.time_zone, arguments.currency, arguments.offline)


def exit_on_signals() -> None:
    """By way of the `finally` blocks, so that workers are ended and the cursor shown."""
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM,) if sys.platform == "win32" else (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: sys.exit(128 + number))


@contextmanager
def scanned_workspace(arguments: Namespace, *, warn: bool = True) -> Iterator[Workspace]:
    """Afterwards says on standard error what may be missing from the result."""
    exit_on_signals()
    with closing(Workspace(Places.of_user(), overrides_of(arguments))) as workspace:
        with _progress_bar() as progress:
            workspace.catch_up(progress)
        yield workspace
        sys.stdout.flush()
        workspace.back_up()
        if warn:
            for warning in workspace.warnings():
                print_note(f"{warning} (see `adeusage doctor`)")


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Drawn only on a terminal, and only once a scan proves long."""
    with ExitStack() as stack:
        shown: list[Progress] = []

        def start() -> Progress:
            from rich.console import Console
            from rich.progress import Progress as Bar

            bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
            task = bar.add_task("Reading transcripts", total=None)

            def move(status: ScanStatus) -> bool:
                bar.update(task, completed=status.done_bytes, total=status.total_bytes or None)
                return True

            return move

        def report(status: ScanStatus) -> bool:
            if status.running and not shown and sys.stderr.isatty():
                shown.append(start())
            return all(move(status) for move in shown)

        yield report
