"""An export's outer form: gzipped JSON Lines between a header and a checksum."""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from gzip import BadGzipFile, GzipFile
from hashlib import sha256
from io import BufferedReader, BufferedWriter
from typing import IO

import msgspec
from msgspec.structs import asdict, replace

from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.fields import MAX_TEXT
from adeusage_tui.exchange.records import FORMAT, VERSION, AnyLine, BodyRecord, End, Header

MAX_LINE_BYTES = 2**20
MAX_UNPACKED_BYTES = 16 * 2**30
_MAX_BLANK_LINES = 10**6  # billions of them pack into next to nothing
_BUFFER_BYTES = 2**17
_FOREIGN = "it is not an adeusage export"
_CUT_OFF = "it is cut off"

_decode = msgspec.json.Decoder(AnyLine).decode
_encode = msgspec.json.Encoder().encode


class RefusedError(AdeusageError):
    """A file that cannot be imported. The message names the cause, and never quotes the file."""


class NewerExportError(RefusedError):
    pass


class _Signature(msgspec.Struct):
    """The part of the header that every version keeps."""

    format: str
    version: int


def write_records(file: IO[bytes], header: Header, records: Iterable[BodyRecord]) -> None:
    with GzipFile("", "wb", compresslevel=5, fileobj=file, mtime=0) as packed:
        lines = BufferedWriter(packed, _BUFFER_BYTES)
        line = _encode(header)
        digest = sha256(line + b"\n")
        lines.write(line + b"\n")
        for record in records:
            line = _encode(record)
            if len(line) > MAX_TEXT:  # one absurd name in a transcript must not get every export refused
                texts = {name: text[:MAX_TEXT] for name, text in asdict(record).items() if isinstance(text, str)}
                line = _encode(replace(record, **texts))
            digest.update(line := line + b"\n")
            lines.write(line)
        lines.write(_encode(End(digest.hexdigest())) + b"\n")
        lines.close()


def read_records(file: IO[bytes]) -> tuple[Header, Iterator[tuple[int, int, BodyRecord]]]:
    """An export's header and its records, each with its line number and size.

    The checksum comes last, so the file is known to be whole only once the records have run out.
    """
    lines = _lines(file)
    if not (first := next(lines, None)):
        raise RefusedError("it is empty")
    line = first[1].removeprefix(BOM_UTF8)
    return _header_of(line), _body(line, lines)


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    number = size = blanks = 0
    try:
        with BufferedReader(GzipFile(mode="rb", fileobj=file), _BUFFER_BYTES) as unpacked:
            while line := unpacked.readline(MAX_LINE_BYTES + 1):
                number, size = number + 1, size + len(line)
                if len(line) > MAX_LINE_BYTES:
                    raise RefusedError(f"line {number:,} is longer than {MAX_LINE_BYTES:,} bytes")
                if size > MAX_UNPACKED_BYTES:
                    raise RefusedError(f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
                if line := line.strip():
                    yield number, line
                elif (blanks := blanks + 1) > _MAX_BLANK_LINES:
                    raise RefusedError(f"it has more than {_MAX_BLANK_LINES:,} blank lines")
    except EOFError as error:
        raise RefusedError(_CUT_OFF) from error
    except (BadGzipFile, zlib.error) as error:
        if not number and str(error).startswith("Not a gzipped file"):
            raise RefusedError(f"{_FOREIGN}, which is a gzip file with nothing before or after it") from error
        raise RefusedError("its compressed data is damaged") from error


def _header_of(line: bytes) -> Header:
    try:
        signature = msgspec.json.decode(line, type=_Signature)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise RefusedError(_FOREIGN) from error
    if signature.format != FORMAT:
        raise RefusedError(_FOREIGN)
    if signature.version > VERSION:
        raise NewerExportError(f"it has format {signature.version} and this adeusage reads {VERSION}; upgrade adeusage")
    try:
        return msgspec.json.decode(line, type=Header)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise RefusedError(f"line 1 {_fault(error)}") from error


def _body(header_line: bytes, lines: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, int, BodyRecord]]:
    digest = sha256(header_line + b"\n")
    for number, line in lines:
        try:
            record = _decode(line)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise RefusedError(f"line {number:,} {_fault(error)}") from error
        if isinstance(record, End):
            if record.sha256 != digest.hexdigest():
                raise RefusedError("its checksum is wrong, so it was damaged or edited")
            if next(lines, None):
                raise RefusedError("more follows its end; import joined files one by one")
            return
        digest.update(line + b"\n")
        yield number, len(line), record
    raise RefusedError(_CUT_OFF)


def _fault(error: Exception) -> str:
    """What is wrong with a line, in words that quote nothing from it."""
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    if not isinstance(error, msgspec.ValidationError):
        return "is not valid JSON"
    field = re.search(r"required field `(\w+)`$|- at `\$\.(\w+)`$", str(error))
    return f"has a missing or impossible `{field[1] or field[2]}`" if field else "is not a record"
