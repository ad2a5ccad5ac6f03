"""Streams a JSON Lines file in blocks of whole lines."""

import sys
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from typing import NamedTuple

import msgspec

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
