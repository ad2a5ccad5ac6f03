"""`adeusage context`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.documents.context import ContextPart
from adeusage_tui.reports.context.documents import context_answer, context_document

EXAMPLES = (
    "adeusage context --period 7d --project shop",
    "adeusage context 3f2a9c1e --json",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", nargs="?", help="only this task and those beneath it")
    options.add_period_options(parser, "30d, or all for a task")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    arguments.default_period = "30d" if arguments.task is None else "all"
    request = options.request_of(arguments)
    with scanned_workspace(arguments) as workspace:
        if arguments.json or arguments.csv:
            document = workspace.ask(lambda view: context_document(context_answer(view, request, arguments.task).parts))
            if arguments.json:
                print_json(document)
            else:
                print_csv(ContextPart.__struct_encode_fields__, map(astuple, document.parts))
        else:
            from adeusage_tui.cli.commands.context_table import context_table, print_context

            print_context(workspace.ask(lambda view: context_table(view, request, arguments.task)))
    return 0
