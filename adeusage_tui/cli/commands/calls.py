"""`adeusage calls`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import call_document
from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.lookup import find_task

EXAMPLES = (
    "adeusage calls 3f2a9c1e",
    "adeusage calls 3f2a9c1e --all --csv",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="an id from `adeusage tasks`, or a unique prefix of one")
    parser.add_argument("--all", action="store_true", help="also the calls of every task beneath it")
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    def show(view: LedgerView) -> None:
        node = find_task(view, arguments.task)
        rows = calls_of(view, node, whole=arguments.all)
        if arguments.json:
            print_json([call_document(row) for row in rows])
        elif arguments.csv:
            # A task that only delegates has no call of its own to take the header from.
            header = list(call_document((rows or calls_of(view, node, whole=True))[0]))
            documents = (call_document(row) | {"truncated": str(row.truncated).lower()} for row in rows)
            print_csv(header, (list(document.values()) for document in documents))
        else:
            from adeusage_tui.cli.commands.task_tables import print_calls

            print_calls(view, node, rows, whole=arguments.all)

    with scanned_workspace(arguments) as workspace:
        workspace.ask(show)
    return 0
