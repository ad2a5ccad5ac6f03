"""`adeusage limits`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.live.poller import poll_limits
from adeusage_tui.reports.limits.accounts import chosen_accounts
from adeusage_tui.reports.limits.snapshot import limits_snapshot

EXAMPLES = ("adeusage limits", "adeusage limits --no-probe --json")


def add_arguments(parser: ArgumentParser) -> None:
    probing = parser.add_mutually_exclusive_group()
    probing.add_argument("--no-probe", action="store_true", help=options.NO_PROBE_HELP)
    probing.add_argument("--probe", action="store_true", help="ask the CLIs now, as after a new sign-in")
    options.add_filter_options(parser, without=("projects", "branches", "models", "machines", "clients", "people"))
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    with scanned_workspace(arguments) as workspace:
        filters = workspace.ask(options.request_of(arguments).filters_in)
        if not arguments.no_probe:
            poll_limits(workspace, force=arguments.probe)
        if arguments.json:
            print_json(workspace.ask(lambda view: limits_snapshot(view, filters)))
        else:
            from adeusage_tui.cli.commands.limits_table import print_limits
            from adeusage_tui.reports.limits.planning import limits_answer

            print_limits(workspace.ask(lambda view: limits_answer(view, chosen_accounts(view, filters))))
    return 0
