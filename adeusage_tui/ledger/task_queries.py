"""Reads the ledger task by task."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from adeusage_tui.ledger.queries import IN_LIST, as_list

_OF_TASKS = f"origin IN (SELECT id FROM origins WHERE task {IN_LIST})"


class Kind(NamedTuple):
    model: str
    speed: str
    tier: str
    geo: str
    error: str
    truncated: int
    compaction: int
    after_compaction: int


def tasks_changed(db: Connection, since_revision: int) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM tasks WHERE revision > ?", (since_revision,))]


def tasks_of_origins(db: Connection, after_id: int) -> dict[int, str]:
    return dict(db.execute("SELECT id, task FROM origins WHERE id > ?", (after_id,)))


def first_call_at(db: Connection, tasks: Collection[str]) -> int | None:
    query = f"SELECT min(at) FROM calls INDEXED BY calls_by_origin WHERE {_OF_TASKS} AND NOT shadowed"
    first: int | None = db.execute(query, (as_list(tasks),)).fetchone()[0]
    return first


def kinds_by_id(db: Connection) -> dict[int, Kind]:
    return {row[0]: Kind(*row[1:]) for row in db.execute(f"SELECT id, {', '.join(Kind._fields)} FROM kinds")}


def origins_of_tasks(db: Connection, tasks: Collection[str]) -> dict[int, str]:
    return dict(db.execute(f"SELECT id, task FROM origins WHERE task {IN_LIST}", (as_list(tasks),)))


def calls_of_origins(db: Connection, origins: Collection[int], since: int) -> Iterable[Any]:
    """In the order of their answers. The latest calls are found by time, so a long task is not read again."""
    query = f"""
        SELECT at, origin, kind, calls, input, cache_read, cache_write, cache_write_1h, output, reasoning,
               searches, largest_prompt, charge, requested_at, duration_ms, prompt, prompt_key
        FROM calls INDEXED BY {"calls_by_time" if since else "calls_by_origin"}
        WHERE at >= ? AND origin {IN_LIST} AND NOT shadowed
        ORDER BY at, prompt, calls, requested_at, key
    """
    return db.execute(query, (since, as_list(origins)))


def context_at(db: Connection, task: str, at: int) -> tuple[int, int]:
    """The size of the prompt that was answered at that moment, and when its request went out."""
    query = f"""
        SELECT max(iif(largest_prompt, largest_prompt, (calls = 1) * (input + cache_read + cache_write))),
               iif(requested_at, requested_at, at)
        FROM calls INDEXED BY calls_by_time WHERE at = ? AND {_OF_TASKS} AND NOT shadowed
    """
    tokens, requested_at = db.execute(query, (at, as_list([task]))).fetchone()
    return tokens or 0, requested_at or 0
