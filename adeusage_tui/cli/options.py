"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from adeusage_tui.core.errors import InputError

if TYPE_CHECKING:
    from argparse import _MutuallyExclusiveGroup

    from adeusage_tui.query.request import Request

PERIODS = ("today", "yesterday", "7d", "30d", "90d", "week", "last-week", "month", "last-month", "all")
NO_PROBE_HELP = "start no CLI, even if its readings are old"
_FILTER_OPTIONS = {  # by their fields in `Filters`
    "projects": ("--project", "NAME", "a project's name, id or folder"),
    "branches": ("--branch", "NAME", "a git branch, such as '*ACME-12*'"),
    "models": ("--model", "NAME", "a model, such as '*opus*'"),
    "providers": ("--provider", "CLI", "a CLI, such as claude or codex"),
    "accounts": ("--account", "ID", "an account's id or label"),
    "machines": ("--machine", "NAME", "a machine's name"),
    "clients": ("--client", "NAME", "a client that the config names"),
    "people": ("--person", "NAME", "the person of an import, or `me` for your own calls"),
}


def add_common_options(parser: ArgumentParser, *, demo: bool = True) -> None:
    """Adds the options of every command. With `demo`, the command must get its workspace from `scanned_workspace`."""
    parser.add_argument("--time-zone", metavar="ZONE", help="an IANA zone (default: the config's, else the local one)")
    parser.add_argument("--currency", metavar="CODE", help="show money in this currency, such as EUR")
    parser.add_argument("--offline", action="store_true", help="download neither prices nor exchange rates")
    # A command must not inherit the dashboard's.
    parser.set_defaults(**{name: parser.get_default(name) for name in ("default_period", "filter_fields")})
    if demo:
        parser.add_argument("--demo", action="store_true", help="use generated data, and leave your own alone")


def add_period_options(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--period", type=str.lower, choices=PERIODS, metavar="PERIOD", help=f"{', '.join(PERIODS)} (default: {default})"
    )
    parser.add_argument("--from", dest="first", metavar="DATE", help="the first day, as YYYY-MM-DD")
    parser.add_argument("--to", dest="last", metavar="DATE", help="the last day, which is included")
    parser.set_defaults(default_period=default)


def add_filter_options(parser: ArgumentParser, without: tuple[str, ...] = ()) -> None:
    """Adds an option for each filter, but for the fields of `Filters` that `without` names."""
    group = parser.add_argument_group("filters", "Each can be repeated, takes * for any text, and ignores letter case.")
    for field, (flag, metavar, meaning) in _FILTER_OPTIONS.items():
        if field not in without:
            group.add_argument(flag, dest=field, action="append", metavar=metavar, help=meaning)
    parser.set_defaults(filter_fields=[field for field in _FILTER_OPTIONS if field not in without])


def add_format_options(parser: ArgumentParser, *, csv: bool = True) -> "_MutuallyExclusiveGroup":
    """Adds `--json` and `--csv`, and returns their group, to which a command can add a format of its own."""
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    if csv:
        formats.add_argument("--csv", action="store_true", help="print CSV")
    return formats


def request_of(arguments: Namespace) -> "Request":
    """What the period options and the filter options ask for. A command may have either kind alone."""
    from adeusage_tui.query.request import Request

    period, first, last = (getattr(arguments, name, None) for name in ("period", "first", "last"))
    if period and (first is not None or last is not None):
        raise InputError("give either --period or --from and --to")
    filters: Any = {field: getattr(arguments, field) for field in arguments.filter_fields or ()}
    return Request.parse(period, first, last, None, arguments.default_period or "all", **filters)
