"""`adeusage collect`."""

import os
import sqlite3
import threading
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import closing, suppress

from adeusage_tui.cli import options
from adeusage_tui.cli.scanning import open_workspace, scanned_workspace
from adeusage_tui.core.clock import DAY_MS, now_ms
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.locks import file_lock
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.connection import FORMAT, LostLedgerError, format_of, open_as_it_is
from adeusage_tui.scan.marks import mark_file, marked_at, set_mark

EXAMPLES = ("adeusage collect", "adeusage collect --install", "adeusage collect --uninstall")
_LONGEST_UNATTENDED_S = 30 * 60  # what a scan has committed by then stays, and the next one goes on from there


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--install", action="store_true", help="have the system run it every 15 minutes, after asking")
    what.add_argument("--uninstall", action="store_true", help="take that back")
    what.add_argument("--scheduled", action="store_true", help="say that a scheduler runs it, so history is safe")
    what.add_argument("--for-status", action="store_true", help=SUPPRESS)
    parser.add_argument(
        "--scheduler",
        type=str.lower,
        choices=("systemd", "cron", "launchd", "schtasks"),
        help="install with this one (default: the system's own)",
    )
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--no-probe", action="store_true", help=options.NO_PROBE_HELP)
    parser.add_argument("--env", action="append", default=[], help=SUPPRESS)  # Task Scheduler sets no variables
    options.add_common_options(parser, demo=False)


def run(arguments: Namespace) -> int:
    if arguments.install or arguments.uninstall:
        from adeusage_tui.cli.commands.collect_setup import set_up

        return set_up(arguments, Places.of_user())
    if arguments.scheduler:
        raise InputError("--scheduler goes with --install")
    os.environ.update(setting.partition("=")[::2] for setting in arguments.env)
    if arguments.for_status or arguments.scheduled:
        give_up = threading.Timer(_LONGEST_UNATTENDED_S, os._exit, [1])
        give_up.daemon = True
        give_up.start()
    return _scan_for_status(arguments) if arguments.for_status else _collect(arguments)


def _collect(arguments: Namespace) -> int:
    from adeusage_tui.live.alerts import fire_alerts
    from adeusage_tui.live.poller import poll_limits

    with scanned_workspace(arguments) as workspace:
        if not arguments.no_probe:
            poll_limits(workspace)
        if "ledger" in workspace.warnings:
            return 1
        if arguments.scheduled:
            set_mark(workspace.places, "schedule-ran")
        for alert in fire_alerts(workspace, wait=True):
            print(printable(f"{alert.title}: {alert.message}"))
    return 0


def _scan_for_status(arguments: Namespace) -> int:
    """The scan that the status line starts.

    It neither probes nor downloads, and gives no alerts, which nobody would see.
    """
    places = Places.of_user()
    with file_lock(places.data_dir / "status-scan.lock") as held:  # if not, the last one is still at work
        if held and not _puts_off_upgrade(places):
            with closing(open_workspace(arguments)) as workspace:
                if workspace.config.background_scan:
                    workspace.scan()
                    workspace.sync(patient=True)
                    workspace.back_up()
                    if "ledger" not in workspace.warnings:
                        set_mark(workspace.places, "status-scanned")
    return 0


def _puts_off_upgrade(places: Places) -> bool:
    """Whether to leave an older ledger alone for now.

    Its upgrade waits a day for a command that can show the progress, and no longer, which would put history at risk.
    """
    is_older = False
    with suppress(sqlite3.DatabaseError, LostLedgerError), closing(open_as_it_is(places.ledger_file)) as db:
        is_older = format_of(db) < FORMAT  # a damaged ledger is left to the workspace, which restores it
    if not is_older:
        mark_file(places, "upgrade-put-off").unlink(missing_ok=True)
        return False
    if (since := marked_at(places, "upgrade-put-off")) is None:
        set_mark(places, "upgrade-put-off")
    return since is None or abs(now_ms() - since) < DAY_MS
