"""Options that several commands share."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.core.errors import InputError

PERIODS = ("today", "yesterday", "7d", "30d", "90d", "week", "month", "all")


def add_common_options(parser: ArgumentParser) -> None:
    parser.add_argument("--time-zone", metavar="ZONE", help="an IANA zone (default: the config's, else the local one)")
    parser.add_argument("--currency", metavar="CODE", help="show money in this currency, such as EUR")
    parser.add_argument("--offline", action="store_true", help="download neither prices nor exchange rates")


def add_period_options(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--period", type=str.lower, choices=PERIODS, help=f"default: {default}")
    parser.add_argument("--from", dest="first", metavar="DATE", help="the first day, as YYYY-MM-DD")
    parser.add_argument("--to", dest="last", metavar="DATE", help="the last day, which is included")
    parser.set_defaults(default_period=default)


def period_of(arguments: Namespace) -> tuple[str, str | None, str | None]:
    """The arguments of `LedgerView.period`."""
    if arguments.period and (arguments.first is not None or arguments.last is not None):
        raise InputError("give either --period or --from and --to")
    return arguments.period or arguments.default_period, arguments.first, arguments.last


def add_narrowing_options(parser: ArgumentParser) -> None:
    parser.add_argument("--account", dest="accounts", action="append", metavar="ID", help="only this one; repeatable")
    parser.add_argument("--machine", dest="machines", action="append", metavar="NAME", help="only this one; repeatable")


def add_format_options(parser: ArgumentParser, *, csv: bool = True) -> None:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    if csv:
        formats.add_argument("--csv", action="store_true", help="print CSV")
