"""Results on standard output, and notes on standard error."""

import sys
from collections.abc import Iterable, Sequence

import msgspec

from adeusage_tui.core.safe_text import printable, spreadsheet_text


def print_json(document: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints rows as CSV. None becomes an empty cell, and text is kept from being a formula."""
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def print_note(message: str) -> None:
    print(f"adeusage: {printable(message)}", file=sys.stderr)
