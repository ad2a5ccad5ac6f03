"""`adeusage export`."""

import io
import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.config import spellings
from adeusage_tui.core.errors import AdeusageError, InputError
from adeusage_tui.core.files import replacing
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.exchange.exporting import WHOLE, write_export
from adeusage_tui.exchange.records import CALLS, TASKS
from adeusage_tui.ledger.people import ME, teammates
from adeusage_tui.query.filters import NO_FILTERS
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.sharing import extract_of
from adeusage_tui.reports.usage.priced_calls import COLUMNS, priced_calls
from adeusage_tui.text.figures import counted

EXAMPLES = (
    "adeusage export laptop.jsonl.gz",
    "ssh server adeusage export - | adeusage import -",
    "adeusage export --person Ada --client acme --period last-month ada.jsonl.gz",
    "adeusage export --csv --period month --account work ada.csv",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: -, which is standard output")
    contents = parser.add_mutually_exclusive_group()
    contents.add_argument("--titles", action="store_true", help="include task titles, and names of tools and skills")
    contents.add_argument("--csv", action="store_true", help="one priced row per call, which cannot be imported")
    parser.add_argument(
        "--person",
        dest="people",
        action="append",
        metavar="NAME",
        help="your name in the export (default: the config's); with --csv, only this person's calls",
    )
    options.add_period_options(parser, default="all")
    options.add_filter_options(parser, without=("people",))
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    _check(arguments)
    if arguments.csv:
        arguments.filter_fields = [*arguments.filter_fields, "people"]
    request = options.request_of(arguments)

    # The draft spares the ledger a read that lasts as long as the slowest pipe.
    with scanned_workspace(arguments) as workspace, TemporaryFile() as draft:
        if arguments.titles and not workspace.config.titles:
            raise InputError("--titles cannot be used while the config says `titles = false`")

        def write(view: LedgerView) -> str:
            draft.seek(0)
            draft.truncate()
            if not arguments.csv:
                is_whole = request.period == PeriodChoice("all") and request.filters == NO_FILTERS
                part = WHOLE if is_whole else extract_of(view, request.resolve(view))
                person = _own_name(view, arguments.people)
                written = write_export(view.db, draft, view.now, part, arguments.titles, person)
                calls, tasks = written[CALLS.record_type], written[TASKS.record_type]
                return f"{counted(calls, 'call')} and {counted(tasks, 'task')}"
            asked = request.resolve(view)
            with redirect_stdout(io.TextIOWrapper(draft, encoding="utf-8", newline="")) as text:
                try:
                    print_csv(COLUMNS, priced_calls(view, asked.period, asked.filters))
                finally:
                    text.detach()
            return "the calls"

        what = workspace.ask(write)
        draft.seek(0)
        if arguments.file == "-":
            shutil.copyfileobj(draft, sys.stdout.buffer)
        else:
            _save(draft, Path(arguments.file))
            print_note(f"wrote {what} to {arguments.file}")
    return 0


def person_named(text: str) -> str:
    try:
        return spellings.name(printable(text))
    except InputError as error:
        raise InputError("--person needs a name") from error


def _own_name(view: LedgerView, given: list[str] | None) -> str:
    if not given:
        return view.config.person or ""
    name = person_named(given[0])
    if name.casefold() == ME:
        raise InputError("--person names you for those who import the file, so give your name")
    if name.casefold() in {other.casefold() for other in teammates(view.db, view.config.person).values()}:
        raise InputError(f"--person names you, and {name} is a teammate; choose their calls with --machine")
    return name


def _check(arguments: Namespace) -> None:
    if arguments.file != "-" and Path(os.path.realpath(arguments.file)).is_relative_to(
        os.path.realpath(Places.of_user().data_dir)
    ):
        raise InputError(f"{arguments.file} is in adeusage's own data folder; export to another place")
    if arguments.csv:
        return
    if arguments.file.lower().endswith(".csv"):
        raise InputError(f"add --csv to write {arguments.file} as CSV")
    if len(arguments.people or ()) > 1:
        raise InputError("--person names you in the export, so give it once")
    if arguments.file == "-" and sys.stdout.isatty():
        raise InputError("an export is binary; give a FILE, or pipe it")


def _save(draft: IO[bytes], path: Path) -> None:
    """Writes the export to its path. A file is replaced whole, and a pipe or a device is written to."""
    try:
        is_special = path.exists() and not path.is_file()
        with open(path, "wb") if is_special else replacing(Path(os.path.realpath(path))) as file:
            shutil.copyfileobj(draft, file)
    except OSError as error:
        raise AdeusageError(f"cannot write {path}: {cause_of(error)}") from error
