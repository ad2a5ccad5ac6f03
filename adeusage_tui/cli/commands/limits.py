"""`adeusage limits`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.live.poller import poll_limits
from adeusage_tui.reports.limits.snapshot import limits_snapshot

EXAMPLES = ("adeusage limits", "adeusage limits --no-probe --json")


def add_arguments(parser: ArgumentParser) -> None:
    probing = parser.add_mutually_exclusive_group()
    probing.add_argument("--no-probe", action="store_true", help="start no CLI, even if its readings are old")
    probing.add_argument("--probe", action="store_true", help="ask the CLIs now, as after a new sign-in")
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    with scanned_workspace(arguments) as workspace:
        if not arguments.no_probe:
            poll_limits(workspace, force=arguments.probe)
        if arguments.json:
            print_json(workspace.ask(limits_snapshot))
        else:
            from adeusage_tui.cli.commands.limits_table import print_limits
            from adeusage_tui.reports.limits.planning import limits_answer

            print_limits(workspace.ask(limits_answer))
    return 0
