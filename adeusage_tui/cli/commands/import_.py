"""`adeusage import`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext

from adeusage_tui.cli import options
from adeusage_tui.cli.commands.export import person_named
from adeusage_tui.cli.output import print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.exchange.container import RefusedError
from adeusage_tui.exchange.importing import Imported, import_file
from adeusage_tui.ledger.accounts import machine_names
from adeusage_tui.ledger.backups import make_backup
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.people import is_user, teammates
from adeusage_tui.text.figures import counted
from adeusage_tui.workspace import Workspace

EXAMPLES = (
    "adeusage import laptop.jsonl.gz server.jsonl.gz",
    "ssh server adeusage export - | adeusage import -",
    "adeusage import --person Ada ada.jsonl.gz",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="made by `adeusage export`; - is standard input")
    parser.add_argument(
        "--person", metavar="NAME", help="whose calls these are, or `me`; default: the name in the file, else yours"
    )
    options.add_common_options(parser, demo=False)


def run(arguments: Namespace) -> int:
    if "-" in arguments.files and sys.stdin.isatty():
        raise InputError("- reads an export from a pipe, but standard input is a terminal")
    person = None if arguments.person is None else person_named(arguments.person)
    with scanned_workspace(arguments) as workspace:
        if person and is_user(person, workspace.config.person):
            person = ""
        results = [_import(workspace, name, person) for name in arguments.files]
        if any(result and result.removed for result in results):
            make_backup(workspace.places.ledger_file, workspace.clock())  # so that a restore obeys the tombstones
        workspace.sync()
    return int(None in results)


def _import(workspace: Workspace, name: str, person: str | None) -> Imported | None:
    shown = "standard input" if name == "-" else name
    try:
        with (
            nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file,
            closing(open_ledger(workspace.places.ledger_file)) as db,
        ):
            known = machine_names(db)
            result = import_file(db, file, workspace.config.titles, user=workspace.config.person, person=person)
            owners = teammates(db, workspace.config.person)
    except (RefusedError, OSError) as error:
        print_note(f"cannot import {shown}: {cause_of(error)}")
        return None
    removed = f", {result.removed:,} removed as forgotten" if result.removed else ""
    print(f"{printable(shown)}: {counted(result.calls, 'call')}, {result.changed:,} new or updated{removed}")
    if people := sorted({owners[machine] for machine in result.machines & owners.keys()}):
        print_note(f"they are {' and '.join(people)}'s, and count toward none of your budgets, plans or agents")
    elif person is None and result.machines - known.keys() and sys.stderr.isatty():
        print_note("they count as your own; if they are a teammate's, import the file again with --person NAME")
    return result
