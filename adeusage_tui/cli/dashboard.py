"""`adeusage` without a command."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from adeusage_tui.cli import options
from adeusage_tui.core.errors import InputError

if TYPE_CHECKING:
    from adeusage_tui.ui.news import News
    from adeusage_tui.workspace import Overrides, Workspace

EXAMPLES = ("adeusage", "adeusage --demo", "adeusage --page overview", "adeusage summary --period 7d")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--page", type=str.lower, choices=("overview", "usage", "limits", "tasks"), help="open on this")
    parser.add_argument("--period", type=str.lower, choices=options.PERIODS, help="open on this")
    parser.add_argument("--demo", action="store_true", help="show generated data, and leave your own alone")
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the dashboard needs a terminal; `adeusage summary` prints to a pipe")
    from adeusage_tui.cli.scanning import exit_on_signals, overrides_of
    from adeusage_tui.ui.news import News

    exit_on_signals()
    news = News()
    with (_demo if arguments.demo else _live)(overrides_of(arguments), news) as (workspace, refresh):
        # The workers are already reading while Textual loads.
        from adeusage_tui.ui.session import run_dashboard

        mode = "demo" if arguments.demo else "live"
        return run_dashboard(workspace, arguments.page, arguments.period, news, refresh, mode)


@contextmanager
def _live(overrides: "Overrides", news: "News") -> Iterator[tuple["Workspace", Callable[[], None]]]:
    from adeusage_tui.core.places import Places
    from adeusage_tui.live.live import Live
    from adeusage_tui.workspace import Workspace

    with closing(Workspace(Places.of_user(), overrides)) as workspace:
        live = Live(workspace, news.change, news.alert)
        live.start()
        try:
            yield workspace, live.refresh
        finally:
            live.stop()


@contextmanager
def _demo(overrides: "Overrides", news: "News") -> Iterator[tuple["Workspace", Callable[[], None]]]:
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from adeusage_tui.demo.workspace import DemoLive, demo_workspace

    with (
        TemporaryDirectory(prefix="adeusage-demo-") as folder,
        closing(demo_workspace(Path(folder), overrides=overrides)) as workspace,
    ):
        live = DemoLive(workspace, news.change)
        live.start()
        try:
            yield workspace, live.refresh
        finally:
            live.stop()
