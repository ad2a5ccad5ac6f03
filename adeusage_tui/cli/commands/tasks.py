"""`adeusage tasks`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.documents.base import TOTALS_COLUMNS
from adeusage_tui.documents.tasks import Task
from adeusage_tui.reports.tasks.documents import flat_tasks, task_document
from adeusage_tui.text.dates import iso_time

EXAMPLES = (
    "adeusage tasks --period today",
    "adeusage tasks --from 2026-11-01 --to 2026-11-30 --csv",
    "adeusage tasks --account work --json",
)

_NAMES = ("id", "parent", "forkedFrom", "provider", "account", "session", "agent", "role", "title", "folder", "branch")
_SUMS = (*TOTALS_COLUMNS, "cost", "unpricedCalls", "failed")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="all")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)
    with scanned_workspace(arguments) as workspace:
        if arguments.json:
            print_json([task_document(node) for node in workspace.ask(lambda view: flat_tasks(view, request))])
        elif arguments.csv:
            sums = [f"{scope}{name[0].upper()}{name[1:]}" for scope in ("own", "all") for name in _SUMS]
            nodes = workspace.ask(lambda view: flat_tasks(view, request))
            print_csv([*_NAMES, "startedAt", "endedAt", *sums], (_csv_row(task_document(node)) for node in nodes))
        else:
            from adeusage_tui.cli.commands.task_tables import print_tasks, task_table

            print_tasks(workspace.ask(lambda view: task_table(view, request)))
    return 0


def _csv_row(task: Task) -> list[object]:
    row: list[object] = [task.id, task.parent, task.forked_from, task.provider, task.account, task.session, task.agent]
    row += [task.role, task.title, task.folder, task.branch, iso_time(task.started_at), iso_time(task.ended_at)]
    for sums in (task.own, task.all):
        row += [*astuple(sums.totals), sums.cost, sums.unpriced_calls, sums.failed]
    return row
