"""Runs a reader over what is new in one file, which is streamed in blocks of whole lines."""

import re
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import NamedTuple

import msgspec

from adeusage_tui.core.log import log_error
from adeusage_tui.ledger.bookmarks import Bookmark
from adeusage_tui.scan.discover import Transcript
from adeusage_tui.sources.kit.source import BadRecordError, Found, LineFormat, LineReader, WholeFormat

MAX_LINE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 32 * 2**30
_BLOCK_BYTES = 2**18
_MARK_BYTES = 2048


class Block(NamedTuple):
    lines: list[bytes]
    size: int
    line_ends: int
    too_long: bool = False  # one line past the limit, which `lines` leaves out


class DamagedArchiveError(Exception):
    pass


def blocks_of(file: BufferedIOBase, at_start: bool, max_line_bytes: int = MAX_LINE_BYTES) -> Iterator[Block]:
    """A last line without a line end is held back until it is whole JSON."""
    while data := file.read(_BLOCK_BYTES):
        lines, size = BytesIO(data).readlines(), len(data)
        if at_start:
            lines[0], at_start = lines[0].removeprefix(BOM_UTF8), False
        if data.endswith(b"\n"):
            yield Block(lines, size, len(lines))
            continue
        start = lines.pop()
        rest = file.readline(max_line_bytes - len(start))
        if not rest.endswith(b"\n") and len(start) + len(rest) >= max_line_bytes:
            size, rest = size + len(rest), b""
            while not rest.endswith(b"\n") and (rest := file.readline(_BLOCK_BYTES)):
                size += len(rest)
            yield Block(lines, size, len(lines) + rest.endswith(b"\n"), too_long=True)
        elif rest.endswith(b"\n"):
            yield Block([*lines, start + rest], size + len(rest), len(lines) + 1)
        else:
            tail = (start + rest).splitlines(keepends=True)  # it has several lines if they end in CR alone
            held_back = tail.pop() if tail and not _is_whole_object(tail[-1]) else b""
            yield Block(lines + tail, size + len(rest) - len(held_back), len(lines) + max(len(tail) - 1, 0))
            return


def packed_blocks_of(file: BufferedIOBase, max_bytes: int = MAX_UNPACKED_BYTES) -> Iterator[Block]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    size = 0
    try:
        with zstd.ZstdFile(file) as unpacked:
            for block in blocks_of(unpacked, at_start=True):
                yield block
                if (size := size + block.size) > max_bytes:
                    raise DamagedArchiveError(f"unpacks to more than {max_bytes:,} bytes")
    except (zstd.ZstdError, EOFError) as error:
        raise DamagedArchiveError("the compressed file is damaged or cut off") from error


def mark_of(file: BufferedIOBase, offset: int) -> int:
    """A checksum of the file's first bytes and of those before `offset`."""
    position, length = file.tell(), min(offset, _MARK_BYTES)
    file.seek(0)
    mark = zlib.crc32(file.read(length))
    file.seek(offset - length)
    mark = zlib.crc32(file.read(length), mark)
    file.seek(position)
    return mark


def _is_whole_object(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return line.lstrip().startswith(b"{")


CHECKPOINT_BYTES = 32 * 2**20
MAX_WHOLE_FILE_BYTES = 2**30
_BAD_INPUT = (BadRecordError, msgspec.MsgspecError, UnicodeDecodeError, RecursionError)


def read_lines(
    transcript: Transcript, format: LineFormat, saved: Bookmark, found: Found, log_file: Path
) -> Iterator[Bookmark]:
    """Yields a bookmark at each point up to which `found` can be committed."""
    path, packed = Path(transcript.path), transcript.path.endswith(".zst")
    with open(path, "rb") as file:
        grew = transcript.size > saved.size or not saved.stamp
        resumes = saved.offset and grew and saved.version == found.version and mark_of(file, saved.offset) == saved.mark
        place = saved if resumes else Bookmark(version=found.version, expects_calls=format.expects_calls)
        place.stamp, place.size, place.modified_at = "", transcript.size, transcript.modified_at
        file.seek(place.offset)
        reader = format.open(path, place.state, found)
        offset = checkpoint_offset = place.offset

        def checkpoint() -> Bookmark:
            place.state = reader.checkpoint()
            if not packed:  # an archive is read from its start or not at all
                place.offset, place.mark = offset, mark_of(file, offset)
            return place

        try:
            for block in packed_blocks_of(file) if packed else blocks_of(file, at_start=not offset):
                _feed(reader, block, place.lines, found, log_file)
                offset += block.size
                place.lines += block.line_ends
                if offset >= transcript.size and not packed:  # or a busy file would keep the scan from ending
                    break
                if offset - checkpoint_offset >= CHECKPOINT_BYTES:
                    checkpoint_offset = offset
                    yield checkpoint()
        except DamagedArchiveError as error:
            found.skipped.append((place.lines + 1, str(error)))
        place.stamp = transcript.stamp
        yield checkpoint()


def read_whole(transcript: Transcript, format: WholeFormat, saved: Bookmark, found: Found) -> Iterator[Bookmark]:
    state = saved.state if saved.version == found.version else None
    if transcript.size > MAX_WHOLE_FILE_BYTES and transcript.path.endswith(".json"):
        found.skipped.append((1, f"the file is larger than {MAX_WHOLE_FILE_BYTES:,} bytes"))
    else:
        try:
            state = format.read(Path(transcript.path), state, found)
        except _BAD_INPUT as error:
            found.skipped.append((1, _reason(error)))
    yield Bookmark(transcript.stamp, found.version, transcript.size, transcript.modified_at, state=state)


def _feed(reader: LineReader, block: Block, lines_before: int, found: Found, log_file: Path) -> None:
    feed = reader.feed
    for number, line in enumerate(block.lines, lines_before + 1):
        try:
            if not line.isspace():
                feed(line)
        except _BAD_INPUT as error:
            found.skipped.append((number, _reason(error)))
        except Exception as error:  # noqa: BLE001 - a fault in a reader costs one line, not the file
            found.skipped.append((number, f"the reader failed with {type(error).__name__}"))
            log_error(log_file, f"the {found.root.provider} reader", error)
    if block.too_long:
        found.skipped.append((lines_before + len(block.lines) + 1, f"longer than {MAX_LINE_BYTES:,} bytes"))


def _reason(error: Exception) -> str:
    """A decoder's own message can quote the line, so only the field's name is taken from it."""
    if isinstance(error, BadRecordError):
        return str(error)
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if not isinstance(error, msgspec.ValidationError):
        return "not valid JSON"
    field = re.search(r"missing required field `(\w+)`|- at `\$\.?([^`]*)`$", str(error))
    return f"missing or impossible value at {field[1] or field[2]}" if field else "not the expected kind of JSON"
