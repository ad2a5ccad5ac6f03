"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from adeusage_tui.core.errors import InputError

if TYPE_CHECKING:
    from adeusage_tui.query.request import Request

PERIODS = ("today", "yesterday", "7d", "30d", "90d", "week", "month", "all")
_FILTER_OPTIONS = {"accounts": ("--account", "ID"), "machines": ("--machine", "NAME")}  # by their fields in `Filters`


def add_common_options(parser: ArgumentParser) -> None:
    parser.add_argument("--time-zone", metavar="ZONE", help="an IANA zone (default: the config's, else the local one)")
    parser.add_argument("--currency", metavar="CODE", help="show money in this currency, such as EUR")
    parser.add_argument("--offline", action="store_true", help="download neither prices nor exchange rates")


def add_period_options(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--period", type=str.lower, choices=PERIODS, help=f"default: {default}")
    parser.add_argument("--from", dest="first", metavar="DATE", help="the first day, as YYYY-MM-DD")
    parser.add_argument("--to", dest="last", metavar="DATE", help="the last day, which is included")
    parser.set_defaults(default_period=default)


def add_filter_options(parser: ArgumentParser) -> None:
    for field, (flag, metavar) in _FILTER_OPTIONS.items():
        parser.add_argument(flag, dest=field, action="append", metavar=metavar, help="only this one; repeatable")


def add_format_options(parser: ArgumentParser, *, csv: bool = True) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    if csv:
        formats.add_argument("--csv", action="store_true", help="print CSV")


def request_of(arguments: Namespace) -> "Request":
    """What the period options and the filter options ask for."""
    from adeusage_tui.query.request import Request

    if arguments.period and (arguments.first is not None or arguments.last is not None):
        raise InputError("give either --period or --from and --to")
    filters = {field: getattr(arguments, field, None) for field in _FILTER_OPTIONS}
    return Request.parse(arguments.period, arguments.first, arguments.last, None, arguments.default_period, **filters)
