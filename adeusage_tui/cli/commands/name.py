"""`adeusage name`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.safe_text import printable
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.naming import checked_name, name_task
from adeusage_tui.reports.tasks.nodes import task_name

EXAMPLES = (
    "adeusage name 3f2a9c1e 'ACME-12: gift cards'",
    "adeusage name 3f2a9c1e --clear",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="an id from `adeusage tasks`, or a unique prefix of one")
    parser.add_argument("words", nargs="*", metavar="NAME", help="what to call it, instead of the CLI's title")
    parser.add_argument("--clear", action="store_true", help="take your name away, so that the CLI's title shows")
    options.add_common_options(parser, demo=False)


def run(arguments: Namespace) -> int:
    typed = " ".join(arguments.words)
    if bool(typed.strip()) == arguments.clear:
        raise InputError("give either a name or --clear")
    with scanned_workspace(arguments) as workspace:
        name = checked_name(typed, workspace.config)
        node = workspace.ask(lambda view: find_task(view, arguments.task))
        with workspace.writing() as db:
            name_task(db, node, name, workspace.clock())
        shown = workspace.ask(lambda view: task_name(find_task(view, node.id), view.zone))
        print(printable(f"{node.id} is now called: {shown}"))
    return 0
