"""`adeusage calls`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.documents.tasks import Call
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.documents import call_document
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.nodes import TaskNode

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
    def find(view: LedgerView) -> tuple[TaskNode, list[CallRow]]:
        node = find_task(view, arguments.task)
        return node, calls_of(view, node, whole=arguments.all)

    with scanned_workspace(arguments) as workspace:
        if arguments.json:
            print_json([call_document(row) for row in workspace.ask(find)[1]])
        elif arguments.csv:
            print_csv(Call.__struct_encode_fields__, map(_csv_row, workspace.ask(find)[1]))
        else:
            from adeusage_tui.cli.commands.task_tables import call_table, print_calls

            print_calls(workspace.ask(lambda view: call_table(view, *find(view), whole=arguments.all)))
    return 0


def _csv_row(row: CallRow) -> list[object]:
    return [str(value).lower() if isinstance(value, bool) else value for value in astuple(call_document(row))]
