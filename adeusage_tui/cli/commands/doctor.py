"""`adeusage doctor`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.documents.doctor import Checkup
from adeusage_tui.reports.health.dismissal import undo_dismissals
from adeusage_tui.reports.health.doctor import checkup

EXAMPLES = ("adeusage doctor", "adeusage doctor --dismiss", "adeusage doctor --json")

_STYLES = {"plain": "", "muted": "dim", "good": "green", "warning": "yellow", "error": "red", "code": "cyan"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also list the folders of CLIs that were not found")
    warnings = parser.add_mutually_exclusive_group()
    warnings.add_argument("--dismiss", action="store_true", help="stop showing today's warnings anywhere but here")
    warnings.add_argument("--undismiss", action="store_true", help="show the dismissed warnings again")
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    with scanned_workspace(arguments, warn=False) as workspace:
        workspace.back_up()  # now, so that the report can say how that went
        if arguments.dismiss:
            workspace.ask(workspace.dismiss_warnings)
        elif arguments.undismiss:
            undo_dismissals(workspace.places)
        own, lasting = workspace.own_warnings(), workspace.own_lasting_warnings()
        report = workspace.ask(lambda view: checkup(view, own, workspace.offline, lasting))
        if arguments.json:
            print_json(report)
        else:
            _print(report, workspace.places.home, arguments.all)
    return 0


def _print(report: Checkup, home: Path, all_roots: bool) -> None:
    from rich.text import Text

    from adeusage_tui.cli.tables import stdout_console
    from adeusage_tui.text.doctor import sections_of

    console = stdout_console()
    for number, section in enumerate(sections_of(report, home, console.width, all_roots=all_roots)):
        console.print("\n" * bool(number) + section.title, style="bold")
        for line in section.lines:
            text = Text.assemble(*((words, _STYLES[emphasis]) for words, emphasis in line))
            text.rstrip()
            console.print(text, soft_wrap=True)  # the terminal wraps it, so that a path can be copied whole
