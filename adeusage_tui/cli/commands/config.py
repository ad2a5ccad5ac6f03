"""`adeusage config`."""

import sys
from argparse import ArgumentParser, Namespace
from importlib.resources import files

from adeusage_tui.cli.output import print_note
from adeusage_tui.core.places import Places

EXAMPLES = ("adeusage config", "mkdir -p ~/.config/adeusage && adeusage config >> ~/.config/adeusage/config.toml")


def add_arguments(parser: ArgumentParser) -> None:
    """This command has no arguments."""


def run(arguments: Namespace) -> int:
    print(files("adeusage_tui.config").joinpath("starter.toml").read_text(encoding="utf-8"), end="", flush=True)
    if sys.stdout.isatty():
        print_note(f"your config belongs in {Places.of_user().config_file}")
    return 0
