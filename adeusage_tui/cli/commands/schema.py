"""`adeusage schema`."""

from argparse import ArgumentParser, Namespace

from adeusage_tui.cli.output import print_json

EXAMPLES = ("adeusage schema summary > summary.schema.json",)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "command",
        type=str.lower,
        choices=("summary", "limits", "check", "agents", "tasks", "calls", "context", "savings", "doctor"),
    )


def run(arguments: Namespace) -> int:
    from adeusage_tui.contracts.schemas import schema_of

    print_json(schema_of(arguments.command))
    return 0
