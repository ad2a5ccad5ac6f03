"""`adeusage summary`."""

import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import astuple

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json, print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.money import decimal_text
from adeusage_tui.documents.base import TOTALS_COLUMNS
from adeusage_tui.query.grouping import GROUPINGS, columns_of, parse_groupings
from adeusage_tui.query.periods import RESOLUTIONS
from adeusage_tui.reports.usage.grouped import SummaryRow, SummaryTable, account_split, grouped_summary
from adeusage_tui.reports.usage.summary import summary_in_pieces

EXAMPLES = (
    "adeusage summary --period today --resolution hour",
    "adeusage summary --period all --by month",
    "adeusage summary --period all --branch '*ACME-12*' --by branch,provider",
    "adeusage summary --period last-month --by client,person --csv",
    "adeusage summary --period last-month --client Acme --markdown > acme.md",
    "adeusage summary --account work --json",
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_period_options(parser, default="30d")
    parser.add_argument("--resolution", type=str.lower, choices=("hour", "day"), default="day", help="default: day")
    parser.add_argument(
        "--by",
        action="append",
        metavar="NAME[,NAME]",
        help=f"a row for each {', '.join((*GROUPINGS, *RESOLUTIONS[:-1]))} or {RESOLUTIONS[-1]}; or for each pair",
    )
    options.add_filter_options(parser)
    formats = options.add_format_options(parser)
    formats.add_argument("--markdown", action="store_true", help="print a statement to send; by project unless --by")
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)
    by = parse_groupings(",".join(arguments.by)) if arguments.by else []
    tables = _tables(arguments, by, account_split(request.filters, by))
    with scanned_workspace(arguments, only_reads=True) as workspace:
        if arguments.json:
            print_json(*workspace.ask(lambda view: summary_in_pieces(view, request, arguments.resolution, by)))
            return 0
        nested = len(by) > 1
        summary = workspace.ask(
            lambda view: grouped_summary(view, request, [SummaryTable(t, nested=nested) for t in tables])
        )
        if arguments.csv:
            _print_csv(summary.tables[0], is_chosen=bool(by))
            for span in summary.unknown:
                days = f"{span.first} to {span.last} of {span.account}"
                print_note(f"unknown: {days}, probably deleted before it was read")
        elif arguments.markdown:
            from adeusage_tui.cli.commands.summary_markdown import statement_lines

            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in statement_lines(summary))
        else:
            from adeusage_tui.cli.commands.summary_table import print_summary

            print_summary(summary, subtotals=nested)
    return 0


def _tables(arguments: Namespace, by: list[str], split: list[str]) -> list[list[str]]:
    """The groupings of each table to print."""
    if arguments.markdown:
        return [by or ["project"]]
    if by or arguments.csv:
        return [(by or [arguments.resolution, "model"]) + split]
    return [[name, *split] for name in (arguments.resolution, "model", "project")]


def _print_csv(table: SummaryTable, *, is_chosen: bool) -> None:
    names = columns_of(table.by) if is_chosen else ["slot", *columns_of(table.by[1:])]
    kept = [at for at, name in enumerate(names) if name not in names[:at]]  # a model brings its provider along

    def cells(row: SummaryRow) -> list[object]:
        tally = row.tally
        money = [None if tally.unpriced and not tally.cost else decimal_text(u) for u in (tally.cost, tally.savings)]
        more = [tally.unpriced, row.sessions, tally.lower_bound, row.basis]
        return [*(row.names[at] for at in kept), *astuple(tally.totals()), *money, *more]

    figures = [
        *TOTALS_COLUMNS,
        "costUsd",
        "cacheSavingsUsd",
        "unpricedCalls",
        "sessions",
        "lowerBoundCalls",
        "priceBasis",
    ]
    print_csv([*(names[at] for at in kept), *figures], map(cells, table))
