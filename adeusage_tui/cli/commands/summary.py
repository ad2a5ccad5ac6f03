"""`adeusage summary`."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.money import decimal_text
from adeusage_tui.documents.base import TOTALS_COLUMNS
from adeusage_tui.query.grouping import Group, columns_of
from adeusage_tui.query.periods import RESOLUTIONS
from adeusage_tui.reports.usage.summary import account_split, grouped_summary, summary_of

EXAMPLES = (
    "adeusage summary --period today --resolution hour",
    "adeusage summary --period all --by month",
    "adeusage summary --from 2026-11-01 --to 2026-11-30 --by project --csv",
    "adeusage summary --account work --json",
)
_BY = (*RESOLUTIONS, "model", "project")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="30d")
    parser.add_argument("--resolution", type=str.lower, choices=("hour", "day"), default="day", help="default: day")
    parser.add_argument("--by", type=str.lower, choices=_BY, help="one row for each of these, as a table or CSV")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.by and arguments.json:
        raise InputError("--by goes with a table or --csv; --json always holds buckets, models and projects")
    request = options.request_of(arguments)
    split = account_split(request.filters)
    with scanned_workspace(arguments) as workspace:
        if arguments.json:
            print_json(workspace.ask(lambda view: summary_of(view, request, arguments.resolution)))
        elif arguments.csv:
            by = ([arguments.by] if arguments.by else [arguments.resolution, "model"]) + split
            columns = columns_of(by) if arguments.by else ["slot", *columns_of(by[1:])]
            _print_csv(columns, workspace.ask(lambda view: grouped_summary(view, request, [by])).tables[0])
        else:
            from adeusage_tui.cli.commands.summary_table import print_summary

            names = [arguments.by] if arguments.by else [arguments.resolution, "model", "project"]
            tables = [[name, *split] for name in names]
            print_summary(workspace.ask(lambda view: grouped_summary(view, request, tables)), names, bool(split))
    return 0


def _print_csv(columns: list[str], groups: list[Group]) -> None:
    def row(group: Group) -> list[object]:
        tally = group.tally
        money = [None if tally.unpriced and not tally.cost else decimal_text(u) for u in (tally.cost, tally.savings)]
        return [*group.names, *astuple(tally.totals()), *money, tally.unpriced, len(group.sessions)]

    print_csv([*columns, *TOTALS_COLUMNS, "costUsd", "cacheSavingsUsd", "unpricedCalls", "sessions"], map(row, groups))
