"""Typed reading of JSON records whose writers add fields, write nulls and spell 12 as 12.0."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import DecodeError, Meta, Raw, Struct, ValidationError
from msgspec.json import Decoder

from adeusage_tui.sources.kit.errors import UNKNOWN_USAGE, UNREADABLE, BadRecordError, skip_reason
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.tokens import decode_reported

T = TypeVar("T")

# Escaped backslashes and whole pairs are matched first, and kept.
_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def decode_line(decoder: Decoder[T], line: bytes) -> T:
    """Decodes a line, also one with half a surrogate pair, which JavaScript leaves where it cuts a string."""
    try:
        return decoder.decode(line)
    except ValidationError:
        raise
    except (DecodeError, UnicodeDecodeError):
        mended = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", line)
        return decoder.decode(mended.decode(errors="replace"))


NOTHING = Raw(b"{}")  # the default of a field whose shape depends on another

Milliseconds = Annotated[float, Meta(ge=0, le=1e10)]
Charge = Annotated[int, Meta(ge=0, le=10**17)]


class Typed(Struct):
    """Only a line's type. It is decoded first, so that a line of an unknown type may have any shape."""

    type: object = None


_decoder: "Callable[[Any], Decoder[Any]]" = cache(partial(Decoder, strict=False, dec_hook=decode_reported))


def decode(data: bytes | Raw, shape: type[T]) -> T:
    record: T = decode_line(_decoder(shape), bytes(data))
    return record


def version_numbers(version: str | None) -> tuple[int, ...]:
    """A CLI's version in a form that can be compared: `2.1.0-beta.4` gives (2, 1, 0)."""
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version or "")[:3]))


def refuse_unknown_usage(data: bytes | Raw, count_key: bytes) -> None:
    """Raises if a record of an unknown type has this key, so that a renamed call is counted as skipped.

    No prompt can match, since inside a JSON string the quotes would be escaped.
    """
    if b'"%b"' % count_key in bytes(data):
        raise BadRecordError(UNKNOWN_USAGE)


_RAW = Decoder(Raw)
_RECORD_START = re.compile(rb'(?<![:,\[ ])\{"')  # what is nested comes after one of these
_MOST_STARTS = 8


def records_in(line: bytes) -> tuple[list[bytes], bool]:
    """The whole records on a line that is no JSON, and whether they are all of it.

    A CLI that is stopped may leave a record without its line end, half of one, or NULs, and then write on.
    """
    line = line.replace(b"\0", b"")
    starts = (match.start() for match in islice(_RECORD_START.finditer(line, 1), _MOST_STARTS))
    for start in chain([0], starts):
        with suppress(DecodeError, RecursionError):
            records = [bytes(record) + b"\n" for record in _RAW.decode_lines(line[start:])]
            if all(record.startswith(b"{") for record in records):
                return records, start == 0
    return [], False


def decode_file(path: Path, shape: type[T]) -> T:
    return decode(path.read_text(encoding="utf-8-sig", errors="replace").encode(), shape)


def decode_neighbour(path: Path, shape: type[T]) -> T | None:
    """Decodes a file that only adds detail to the one being read. None if it is missing or half written."""
    try:
        return decode_file(path, shape) if path.is_file() else None
    except (OSError, *UNREADABLE):
        return None


def neighbour_lines(path: Path, shape: type[T], word: bytes = b"") -> Iterator[T]:
    """Decodes those lines of another file that hold `word`. Unreadable ones are reported by that file's own reader."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                for line in file:
                    if word in line:
                        with suppress(*UNREADABLE):
                            yield decode(line.removeprefix(BOM_UTF8), shape)


@contextmanager
def skipping(found: Found, number: int) -> Iterator[None]:
    """Counts one unreadable record of a whole file or store, and goes on with the next."""
    try:
        yield
    except UNREADABLE as error:
        found.skipped.append((number, skip_reason(error)))
