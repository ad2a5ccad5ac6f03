"""Rows that wait on disk until they are printed, so that their number costs no memory."""

import pickle
import weakref
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

T = TypeVar("T")

_IN_MEMORY_BYTES = 2**18
_BATCH = 500


class Spool(Generic[T]):
    """Lists of items in a temporary file, each under a key. They can be gone through any number of times."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets: dict[Hashable, list[int]] = {}
        self.extend(items)

    def extend(self, items: Iterable[T], key: Hashable = None) -> None:
        for batch in batches(items):
            self._offsets.setdefault(key, []).append(self._file.seek(0, 2))
            pickle.dump(batch, self._file)

    def under(self, key: Hashable) -> Iterator[T]:
        for offset in self._offsets.get(key, ()):
            self._file.seek(offset)
            yield from pickle.load(self._file)

    def __iter__(self) -> Iterator[T]:
        return self.under(None)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch
