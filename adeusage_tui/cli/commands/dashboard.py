"""`adeusage` without a command."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from adeusage_tui.cli import options
from adeusage_tui.core.errors import InputError
from adeusage_tui.ui.pages import PAGES

EXAMPLES = (
    "adeusage",
    "adeusage --demo",
    "adeusage --page tasks --period last-month --client Acme",
    "adeusage summary --period 7d",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--page", type=str.lower, choices=PAGES, help="open on this")
    options.add_period_options(parser, default="the one last open")
    options.add_filter_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the dashboard needs a terminal; `adeusage summary` prints to a pipe")
    gc.disable()  # until the first figures are up: all that is made by then is here to stay
    from adeusage_tui.cli.scanning import exit_on_signals, open_workspace, temporary_demo
    from adeusage_tui.live.live import Live
    from adeusage_tui.ui.run import run_dashboard
    from adeusage_tui.ui.updates import Updates

    exit_on_signals()
    request, is_chosen = options.request_of(arguments), arguments.period or arguments.first or arguments.last
    updates, opening = Updates(), (arguments.page, request.period if is_chosen else None, request.filters)
    if not arguments.demo:
        with closing(open_workspace(arguments)) as workspace:
            return run_dashboard(workspace, Live(workspace, updates.change, updates.alert), updates, *opening, "live")

    from adeusage_tui.demo.workspace import DemoLive

    with temporary_demo(arguments) as demo:
        return run_dashboard(demo, DemoLive(demo, updates.change), updates, *opening, "demo")
