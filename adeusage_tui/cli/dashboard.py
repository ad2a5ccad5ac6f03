"""`adeusage` without a command."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options

EXAMPLES = ("adeusage", "adeusage --demo", "adeusage --page overview", "adeusage summary --period 7d")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--page", type=str.lower, choices=("overview", "usage", "limits", "tasks"), help="open on this")
    parser.add_argument("--period", type=str.lower, choices=options.PERIODS, help="open on this")
    parser.add_argument("--demo", action="store_true", help="show generated data, and leave your own alone")
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    raise NotImplementedError
