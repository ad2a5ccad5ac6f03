"""Results on standard output, and notes on standard error."""

import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from adeusage_tui.core.safe_text import printable, spreadsheet_text


def print_json(document: object, long_lists: Mapping[str, Iterable[object]] | None = None) -> None:
    """Prints a document. The items of `long_lists` go into its empty fields of those names, a few at a time."""
    sys.stdout.flush()
    write, rest = sys.stdout.buffer.write, _formatted(document)
    for field, items in (long_lists or {}).items():
        from adeusage_tui.core.spool import batches

        before, opening, rest = rest.partition(f'\n  "{field}": ['.encode())
        write(before + opening)
        separator = b""
        for batch in batches(items):
            write(separator + _formatted(batch)[1:-2].replace(b"\n", b"\n  "))
            separator = b","
        write(separator and b"\n  ")
    write(rest + b"\n")


def _formatted(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints rows as CSV. None becomes an empty cell, and text is kept from being a formula."""
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def print_note(message: str) -> None:
    print(f"adeusage: {printable(message)}", file=sys.stderr)
