"""`adeusage summary`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.money import decimal_text
from adeusage_tui.query.grouping import GROUPINGS, Group, groups_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.usage.summary import summary_document, used_cells

EXAMPLES = (
    "adeusage summary --period today --resolution hour",
    "adeusage summary --period all --by month",
    "adeusage summary --from 2026-11-01 --to 2026-11-30 --by project --csv",
    "adeusage summary --account work --json",
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="30d")
    parser.add_argument("--resolution", type=str.lower, choices=("hour", "day"), default="day", help="default: day")
    parser.add_argument("--by", type=str.lower, choices=GROUPINGS, help="one row for each of these, as a table or CSV")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.by and arguments.json:
        raise InputError("--by goes with a table or --csv; --json always holds buckets, models and projects")
    period_asked = options.period_of(arguments)

    def show(view: LedgerView) -> None:
        period, filters = view.period(*period_asked), view.filters(arguments.accounts, arguments.machines)
        if arguments.json:
            print_json(summary_document(view, period, arguments.resolution, filters))
            return
        cells, split = used_cells(view, period.start, period.end, filters), filters.accounts is not None
        if arguments.csv:
            by = [arguments.by] if arguments.by else ["slot", "model"]
            _print_csv(*groups_of(cells, by + ["account"] * split, period, arguments.resolution))
            return
        from adeusage_tui.cli.commands.summary_table import print_summary

        groupings = [arguments.by] if arguments.by else [arguments.resolution, "model", "project"]
        print_summary(view, period, cells, groupings, split)

    with scanned_workspace(arguments) as workspace:
        workspace.ask(show)
    return 0


def _print_csv(names: list[str], groups: list[Group]) -> None:
    def row(group: Group) -> list[object]:
        tally = group.tally
        money = [None if tally.unpriced and not tally.cost else decimal_text(u) for u in (tally.cost, tally.savings)]
        return [*group.names, *tally.totals().values(), *money, tally.unpriced, group.sessions]

    totals = ["calls", "input", "cacheRead", "cacheWrite", "cacheWrite1h", "output", "reasoning"]
    print_csv([*names, *totals, "costUsd", "cacheSavingsUsd", "unpricedCalls", "sessions"], map(row, groups))
