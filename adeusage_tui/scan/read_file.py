"""Runs a reader over what is new in one file, which is streamed in blocks of whole lines."""

import gzip
import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import NamedTuple

import msgspec

from adeusage_tui.core.log import log_error
from adeusage_tui.ledger.bookmarks import HARMLESS, Bookmark
from adeusage_tui.scan.discover import Transcript
from adeusage_tui.scan.harmless import is_harmless
from adeusage_tui.sources.kit.errors import UNREADABLE, BadStateError, skip_reason
from adeusage_tui.sources.kit.formats import LineFormat, LineReader, ReadFormat, StoreFormat, WholeFormat
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import records_in, skipping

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
    """A file's lines from where it stands. A last line without a line end is held back until it is whole JSON."""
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


def packed_blocks_of(file: BufferedIOBase, max_bytes: int = MAX_UNPACKED_BYTES, *, gz: bool = False) -> Iterator[Block]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    size = 0
    try:
        with gzip.GzipFile(fileobj=file) if gz else zstd.ZstdFile(file) as unpacked:
            for block in blocks_of(unpacked, at_start=True):
                yield block
                if (size := size + block.size) > max_bytes:
                    raise DamagedArchiveError(f"unpacks to more than {max_bytes:,} bytes")
    except (zstd.ZstdError, gzip.BadGzipFile, zlib.error, EOFError) as error:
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


def read_file(
    transcript: Transcript, format: ReadFormat, saved: Bookmark, found: Found, log_file: Path
) -> Iterator[Bookmark]:
    """Yields a bookmark at each point up to which `found` can be committed."""

    def read_from(start: Bookmark) -> Iterator[Bookmark]:
        if isinstance(format, LineFormat):
            return _read_lines(transcript, format, start, found, log_file)
        return _read_whole(transcript, format, start, found)

    try:
        yield from read_from(saved)
    except BadStateError:
        yield from read_from(Bookmark())


def _read_lines(
    transcript: Transcript, format: LineFormat, saved: Bookmark, found: Found, log_file: Path
) -> Iterator[Bookmark]:
    path, packed = Path(transcript.path), transcript.path.endswith((".zst", ".gz"))
    with open(path, "rb") as file:
        grew = transcript.size > saved.size or not saved.stamp
        resumes = saved.offset and grew and saved.version == found.version and mark_of(file, saved.offset) == saved.mark
        bookmark = saved if resumes else Bookmark(version=found.version, expects_calls=format.expects_calls)
        bookmark.stamp, bookmark.size, bookmark.modified_at = "", transcript.size, transcript.modified_at
        file.seek(bookmark.offset)
        reader = format.open(path, bookmark.state, found)
        offset = checkpoint_offset = bookmark.offset

        def checkpoint() -> Bookmark:
            bookmark.state = reader.checkpoint()
            if not packed:  # an archive is read from its start or not at all
                bookmark.offset, bookmark.mark = offset, mark_of(file, offset)
            return bookmark

        try:
            for block in packed_blocks_of(file, gz=path.suffix == ".gz") if packed else blocks_of(file, not offset):
                _feed(reader, block, bookmark.lines, found, log_file)
                offset += block.size
                bookmark.lines += block.line_ends
                if offset >= transcript.size and not packed:  # or a busy file would keep the scan from ending
                    break
                if offset - checkpoint_offset >= CHECKPOINT_BYTES:
                    checkpoint_offset = offset
                    yield checkpoint()
        except DamagedArchiveError as error:
            found.skipped.append((bookmark.lines + 1, str(error)))
        bookmark.stamp = transcript.stamp
        yield checkpoint()


def _read_whole(
    transcript: Transcript, format: WholeFormat | StoreFormat, saved: Bookmark, found: Found
) -> Iterator[Bookmark]:
    """Reads a whole file or a store. Within a store, the bookmark's offset only shows progress."""
    bookmark = Bookmark("", found.version, transcript.size, transcript.modified_at)
    bookmark.state = saved.state if saved.version == found.version else None
    if transcript.size > MAX_WHOLE_FILE_BYTES and isinstance(format, WholeFormat):
        found.skipped.append((1, f"the file is larger than {MAX_WHOLE_FILE_BYTES:,} bytes"))
    else:
        with skipping(found, 1):
            for checkpoint in format.read(Path(transcript.path), bookmark.state, found):
                bookmark.state = checkpoint.state
                if checkpoint.share_done < 1:
                    bookmark.offset = max(bookmark.offset, int(checkpoint.share_done * transcript.size))
                    yield bookmark
    bookmark.stamp, bookmark.offset = transcript.stamp, 0
    yield bookmark


def _feed(reader: LineReader, block: Block, lines_before: int, found: Found, log_file: Path) -> None:
    def feed(lines: Iterable[tuple[int, bytes]], may_be_joined: bool) -> None:
        for number, line in lines:
            try:
                if not line.isspace():
                    reader.feed(line)
            except UNREADABLE as error:
                is_no_json = may_be_joined and type(error) is msgspec.DecodeError
                records, are_all = records_in(line) if is_no_json else ([], False)
                if not are_all:
                    found.skipped.append((number, skip_reason(error) + HARMLESS * is_harmless(line)))
                feed(((number, record) for record in records), may_be_joined=False)
            except Exception as error:  # noqa: BLE001 - a fault in a reader costs one line, not the file
                found.skipped.append((number, f"the reader failed with {type(error).__name__}"))
                log_error(log_file, f"the {found.root.provider} reader", error)

    feed(enumerate(block.lines, lines_before + 1), may_be_joined=True)
    if block.too_long:
        found.skipped.append((lines_before + len(block.lines) + 1, f"longer than {MAX_LINE_BYTES:,} bytes"))
