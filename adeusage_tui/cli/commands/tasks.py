"""`adeusage tasks`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.documents import flat_tasks, task_document, task_trees
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.money import cost_text

EXAMPLES = (
    "adeusage tasks --period today",
    "adeusage tasks --from 2026-11-01 --to 2026-11-30 --csv",
    "adeusage tasks --account work --json",
)

_NAMES = ("id", "parent", "forkedFrom", "provider", "account", "session", "agent", "role", "title", "folder", "branch")
_SUMS = (*Tally().totals(), "cost", "unpricedCalls", "failed")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="all")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    period_asked = options.period_of(arguments)

    def show(view: LedgerView) -> None:
        period, filters = view.period(*period_asked), view.filters(arguments.accounts, arguments.machines)
        roots = task_trees(view, period.start, period.end, filters)
        if arguments.json:
            print_json([task_document(node) for node in flat_tasks(roots)])
        elif arguments.csv:
            sums = [f"{scope}{name[0].upper()}{name[1:]}" for scope in ("own", "all") for name in _SUMS]
            print_csv([*_NAMES, "startedAt", "endedAt", *sums], map(_csv_row, flat_tasks(roots)))
        else:
            from adeusage_tui.cli.commands.task_tables import print_tasks

            print_tasks(view, period, roots)

    with scanned_workspace(arguments) as workspace:
        workspace.ask(show)
    return 0


def _csv_row(node: TaskNode) -> list[object]:
    document = task_document(node)
    row = [*(document[name] for name in _NAMES), iso_time(node.started_at), iso_time(node.ended_at)]
    for tally in (node.own, node.all):
        row += [*tally.totals().values(), cost_text(tally), tally.unpriced, tally.failed]
    return row
