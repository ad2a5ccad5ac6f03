"""`adeusage import`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.exchange.container import RefusedError
from adeusage_tui.exchange.importing import Imported, import_file
from adeusage_tui.ledger.backups import make_backup
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.text.figures import counted
from adeusage_tui.workspace import Workspace

EXAMPLES = ("adeusage import laptop.jsonl.gz server.jsonl.gz", "ssh server adeusage export - | adeusage import -")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="made by `adeusage export`; - is standard input")
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    if "-" in arguments.files and sys.stdin.isatty():
        raise InputError("- reads an export from a pipe, but standard input is a terminal")
    with scanned_workspace(arguments) as workspace:
        results = [_import(workspace, name) for name in arguments.files]
        if any(result and result.removed for result in results):
            make_backup(workspace.places.ledger_file, workspace.clock())  # so that a restore obeys the tombstones
        workspace.sync()
    return int(None in results)


def _import(workspace: Workspace, name: str) -> Imported | None:
    shown = "standard input" if name == "-" else name
    try:
        with (
            nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file,
            closing(open_ledger(workspace.places.ledger_file)) as db,
        ):
            result = import_file(db, file, workspace.config.titles)
    except (RefusedError, OSError) as error:
        print_note(f"cannot import {shown}: {cause_of(error)}")
        return None
    removed = f", {result.removed:,} removed as forgotten" if result.removed else ""
    print(f"{printable(shown)}: {counted(result.calls, 'call')}, {result.changed:,} new or updated{removed}")
    return result
