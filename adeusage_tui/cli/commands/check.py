"""`adeusage check`."""

import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json, print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.clock import SECOND_MS
from adeusage_tui.core.safe_text import printable
from adeusage_tui.documents.limits import Check
from adeusage_tui.live.poller import poll_limits
from adeusage_tui.query.request import Request
from adeusage_tui.reports.limits.check import check_of
from adeusage_tui.text.dates import when
from adeusage_tui.workspace import Workspace

EXAMPLES = (
    "adeusage check && claude -p 'Fix the failing tests'",
    "adeusage check --account work --min-left 20 --wait",
    "adeusage check --no-probe --json",
)
STATUSES = {"room": 0, "no-room": 3, "unknown": 4}
_WORDS = {"room": "Room", "no-room": "No room", "unknown": "Cannot tell"}
_FIRST_SLEEP_S, _LONGEST_SLEEP_S = 1.0, 30.0  # a reset may come early, and a laptop's sleep stops the timer


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = (
        "Exits with 0 if an account has room and no budget is spent, with 3 if not,\nand with 4 if that is not known."
    )
    parser.add_argument("--account", action="append", metavar="ID", help="only this account; can be repeated")
    parser.add_argument(
        "--min-left", type=_percent, default=5, metavar="PERCENT", help="what every window must have left (default: 5)"
    )
    parser.add_argument("--no-probe", action="store_true", help=options.NO_PROBE_HELP)
    parser.add_argument("--wait", action="store_true", help="sleep until there is room")
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = Request.parse(accounts=arguments.account)
    with scanned_workspace(arguments) as workspace:

        def checked() -> Check:
            if not arguments.no_probe:
                poll_limits(workspace)
            return workspace.ask(lambda view: check_of(view, accounts, arguments.min_left))

        accounts = workspace.ask(request.filters_in).accounts
        check, told, sleep_s = checked(), None, _FIRST_SLEEP_S
        while arguments.wait and check.state != "room":
            if told != (check.state, check.room_at):
                told = (check.state, check.room_at)
                print_note(f"waiting. {_sentence(workspace, check)}")
            until_room_s = (check.room_at - workspace.clock()) / SECOND_MS if check.room_at else sleep_s
            time.sleep(max(min(sleep_s, until_room_s), _FIRST_SLEEP_S))
            sleep_s = min(1.5 * sleep_s, _LONGEST_SLEEP_S)
            workspace.catch_up()
            check = checked()
        if arguments.json:
            print_json(check)
        else:
            print(_sentence(workspace, check))
    return STATUSES[check.state]


def _sentence(workspace: Workspace, check: Check) -> str:
    reset = f" The next chance is {when(at, workspace.clock(), workspace.setup.zone)}." if (at := check.room_at) else ""
    names_account = any(check.reason.startswith(f"{one.account}: ") for one in check.accounts)
    reason = check.reason if names_account else check.reason[:1].upper() + check.reason[1:]
    return printable(f"{_WORDS[check.state]}. {reason}.{reset}")


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (percent := float(text.strip().removesuffix("%"))) <= 100:
            return percent
    raise ArgumentTypeError(f"{text!r} is no percentage from 0 to 100")
