"""`adeusage tasks`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.documents.base import TOTALS_COLUMNS
from adeusage_tui.documents.tasks import Task
from adeusage_tui.reports.tasks.documents import flat_tasks, task_document
from adeusage_tui.text.dates import iso_time

EXAMPLES = (
    "adeusage tasks --period today",
    "adeusage tasks --period last-week --top 10",
    "adeusage tasks --branch '*ACME-12*'",
    "adeusage tasks --from 2026-11-01 --to 2026-11-30 --csv",
    "adeusage tasks --account work --json",
)

_NAMES = ("id", "parent", "forkedFrom", "provider", "account", "session", "agent", "role", "title", "folder", "branch")
_SUMS = (*TOTALS_COLUMNS, "cost", "unpricedCalls", "failed")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="all")
    parser.add_argument("--top", type=int, metavar="N", help="only the N most expensive, with their sub-agents")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request, top = options.request_of(arguments), arguments.top
    if top is not None and top < 1:
        raise InputError("--top takes a number above 0")
    with scanned_workspace(arguments) as workspace:
        if not (arguments.json or arguments.csv):
            from adeusage_tui.cli.commands.task_tables import print_tasks, task_table

            print_tasks(workspace.ask(lambda view: task_table(view, request, top)))
            return 0
        tasks = workspace.ask(lambda view: flat_tasks(view, request, top))
        documents = (task_document(task.node, task.spent) for task in tasks)
        if arguments.json:
            print_json(list(documents))
        else:
            sums = [f"{scope}{name[0].upper()}{name[1:]}" for scope in ("own", "all", "inPeriod") for name in _SUMS]
            print_csv([*_NAMES, "startedAt", "endedAt", *sums], map(_csv_row, documents))
    return 0


def _csv_row(task: Task) -> list[object]:
    row: list[object] = [task.id, task.parent, task.forked_from, task.provider, task.account, task.session, task.agent]
    row += [task.role, task.title, task.folder, task.branch, iso_time(task.started_at), iso_time(task.ended_at)]
    for sums in filter(None, (task.own, task.all, task.in_period)):
        row += [*astuple(sums.totals), sums.cost, sums.unpriced_calls, sums.failed]
    return row
