"""What reports keep from one question to the next, and how it follows the ledger."""

from collections.abc import Callable, Hashable, Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeVar

from adeusage_tui.core.clock import HOUR_MS, QUARTER_MS
from adeusage_tui.ledger.meta import changed_quarters

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Changes(NamedTuple):
    """What happened in the ledger since a kept value was last asked for."""

    since_revision: int
    quarter_starts: list[int]  # of the quarters of an hour whose calls changed, in order


class MemoEntry(NamedTuple):
    value: Any
    stamp: object
    revision: int


class Memo:
    """Named values that outlive a question, seen from one view of the ledger.

    All are dropped when the prices or the config change.
    """

    def __init__(self, entries: dict[str, MemoEntry], db: Connection, revision: int, now: int) -> None:
        self._entries = entries
        self._db = db
        self._revision = revision
        self._now = now

    def kept(
        self, name: str, make: Callable[[], T], update: Callable[[T, Changes], T] | None = None, stamp: object = None
    ) -> T:
        """The value under `name`, brought up to date by `update`. It is made anew whenever `stamp` differs."""
        entry = self._entries.pop(name, None)  # so that an error leaves no half-updated value behind
        if entry is None or entry.stamp != stamp:
            value = make()
        else:
            value = update(entry.value, self._changes_since(entry.revision)) if update else entry.value
        self._entries[name] = MemoEntry(value, stamp, self._revision)
        return value

    def of_past(self, name: str, before: int, answer: Callable[[], T]) -> T:
        """An answer that rests only on calls before `before`. It is kept until one of those changes, or for an hour."""

        def update(value: T, changes: Changes) -> T:
            return answer() if any(start + QUARTER_MS <= before for start in changes.quarter_starts) else value

        return self.kept(name, answer, update, stamp=(before, self._now // HOUR_MS))

    def for_each(self, name: str, keys: Iterable[K], answer: Callable[[K], T]) -> dict[K, T]:
        """The answer for each key, worked out only for keys that were not asked for last time.

        An answer must depend on nothing but its key.
        """

        def update(known: dict[K, T], _: object = None) -> dict[K, T]:
            return {key: known[key] if key in known else answer(key) for key in keys}

        return self.kept(name, lambda: update({}), update)

    def _changes_since(self, revision: int) -> Changes:
        quarters = [] if revision == self._revision else changed_quarters(self._db, revision)
        return Changes(revision, [quarter * QUARTER_MS for quarter in quarters])
