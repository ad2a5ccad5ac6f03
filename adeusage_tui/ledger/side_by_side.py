"""Runs many similar queries on two cores, which works because SQLite releases Python's lock while it works."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from adeusage_tui.ledger.meta import generation, revision

T = TypeVar("T")
Query = Callable[[sqlite3.Connection], T]

_FEWEST_QUERIES = 3  # fewer are not worth a connection


def side_by_side(db: sqlite3.Connection, ledger: Path, queries: Sequence[Query[T]]) -> Iterator[T]:
    """Each query's answer on `db`, in order.

    A second connection works from the last query backwards, but only if it sees the ledger just as `db` does.
    Whatever it leaves undone, for whatever reason, falls to `db`.
    """
    if len(queries) < _FEWEST_QUERIES:
        yield from (query(db) for query in queries)
        return
    state, untaken, answers = _state_of(db), deque(range(len(queries))), dict[int, T]()

    def work_backwards() -> None:
        uri = f"{ledger.absolute().as_uri()}?mode=ro"
        with suppress(sqlite3.Error, IndexError), closing(sqlite3.connect(uri, timeout=0, uri=True)) as second:
            second.execute("PRAGMA cache_size = -500")
            second.execute("BEGIN")
            if _state_of(second) == state:
                while True:
                    number = untaken.pop()
                    answers[number] = queries[number](second)

    (thread := threading.Thread(target=work_backwards, name="sums", daemon=True)).start()
    try:
        for number, query in enumerate(queries):
            try:
                untaken.popleft()
            except IndexError:
                thread.join()
            yield answers.pop(number) if number in answers else query(db)
    finally:
        untaken.clear()
        thread.join()


def _state_of(db: sqlite3.Connection) -> tuple[object, object]:
    return revision(db), generation(db)
