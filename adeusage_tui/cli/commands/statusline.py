"""`adeusage statusline`. It runs on every turn of Claude Code, so it imports little and never fails."""

import os
import sys
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from adeusage_tui.cli.background import scan_in_background
from adeusage_tui.core.clock import now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import Window, merged_windows, percent_text
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.connection import open_as_it_is
from adeusage_tui.ledger.limits import latest_readings
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.sources.claude.turn_report import TurnReport, keep_report, parse_report
from adeusage_tui.text.figures import terse_span

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

EXAMPLES = (
    "adeusage statusline --install",
    "adeusage statusline --install --account work",
    "adeusage statusline --uninstall",
    "adeusage statusline --then '~/.claude/my-line.sh'",
)
MAX_INPUT_BYTES = 2**24
_LEDGER_WAIT_S = 0.5
_COMMAND_WAIT_S = 10
_COLOURS = {"amber": "\x1b[33m", "red": "\x1b[31m"}


def add_arguments(parser: "ArgumentParser") -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--then", metavar="COMMAND", help="pass the input on to this shell command, and print its line")
    what.add_argument("--install", action="store_true", help="add it to Claude Code's settings, after asking")
    what.add_argument("--uninstall", action="store_true", help="put back the status line from before")
    parser.add_argument("--account", metavar="ID", help="this account of the config, not that of the environment")
    parser.add_argument("--yes", action="store_true", help="do not ask")


def run_quickly(words: list[str]) -> int | None:
    if not words or (len(words) == 2 and words[0] == "--then"):
        return _print_line(words[1] if words else None)
    return None


def run(arguments: "Namespace") -> int:
    if not (arguments.install or arguments.uninstall):
        return _print_line(arguments.then, arguments.account)
    from adeusage_tui.cli.commands.statusline_setup import set_up

    return set_up(arguments.install, arguments.account, arguments.yes)


def _print_line(then: str | None, account: str | None = None) -> int:
    data, report, now = b"", TurnReport(), now_ms()
    with suppress(Exception):
        data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_INPUT_BYTES)
        report = parse_report(data, now)
    windows, note = merged_windows(report.readings, now)[0], ""
    try:
        windows = _keep(report, account, now) if data else []
    except Exception:  # noqa: BLE001
        note = "reading not kept" if report.readings else ""
    with suppress(Exception):
        scan_in_background(Places.of_user())  # before the user's command, during which the next turn may end us
    line = (then and _output_of(then, data)) or f"{_line_of(report, windows, note, now)}\n".encode()
    with suppress(OSError):
        os.write(sys.stdout.fileno(), line)
    return 0


def _keep(report: TurnReport, account: str | None, now: int) -> list[Window]:
    """Returns the account's windows, of which another session may know more than this one."""
    places = Places.of_user()
    folder = places.expand(places.env.get("CLAUDE_CONFIG_DIR") or ".claude")
    if account is not None:
        from adeusage_tui.cli.commands.statusline_setup import folder_of

        folder = folder_of(account)
    with closing(open_as_it_is(places.ledger_file, _LEDGER_WAIT_S)) as db:
        root = root_id(db, this_machine(db), "claude", printable(os.path.realpath(folder)))
        keep_report(db, root, report, now)
        return merged_windows(latest_readings(db, [root], now), now)[0]


def _output_of(command: str, data: bytes) -> bytes:
    import subprocess

    from adeusage_tui.cli.claude_shell import claude_shell

    try:
        words = [*claude_shell(os.environ).start, command]
        shell = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except (OSError, ValueError):
        return b""
    try:
        output = shell.communicate(data, _COMMAND_WAIT_S)[0]
    except subprocess.TimeoutExpired:
        shell.kill()  # on Windows, `subprocess.run` would go on to wait for the shell's children
        return b""
    return output if output.strip() else b""


def _line_of(report: TurnReport, windows: list[Window], note: str, now: int) -> str:
    def gauge(window: Window) -> str:
        figure = percent_text(window.percent, window.stale)
        if window.level in _COLOURS and not os.environ.get("NO_COLOR"):
            figure = f"{_COLOURS[window.level]}{figure}\x1b[0m"
        return f"{window.short} {figure}" + (f" ↻ {terse_span(window.resets_at - now)}" if window.resets_at else "")

    parts = [
        printable(report.model),
        "" if report.session_usd is None else f"${report.session_usd:,.2f}",
        "" if report.context_percent is None else f"context {report.context_percent:.0f}%",
        *(gauge(window) for window in windows if not window.scope or window.level != "ok"),
        note,
    ]
    return " · ".join(filter(None, parts)) or "adeusage: no reading"
