"""Reads calls and tasks."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec.json import decode

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.rows import Call, Root, Task

# One parameter holds a whole list, so no list is too long for a statement.
IN_LIST = "IN (SELECT value FROM json_each(?))"

_CALLS = """
SELECT key, at, task, model, folder, branch, input, cache_read, cache_write, cache_write_1h, output, reasoning, calls,
       searches, largest_prompt, charge, speed, tier, geo, requested_at, duration_ms, truncated, error,
       prompt, prompt_key, compaction, after_compaction, copied, secondary, echo, root, version, placed_version
FROM calls JOIN origins ON origins.id = origin JOIN kinds ON kinds.id = kind
"""
_TASKS = """
SELECT json_array(id, session, agent, parent, forked_from, role, title, title_order, folder, branch, started_at, root)
AS row FROM tasks
"""
_PROMPT_TOKENS = "iif(largest_prompt, largest_prompt, (calls = 1) * (input + cache_read + cache_write))"


def as_list(values: Iterable[int] | Iterable[str]) -> str:
    return json.dumps(list(values))


def rows_at_once(db: Connection, query: str, parameters: Sequence[object] = ()) -> list[Any]:
    """`query` selects a JSON array as `row`. Fetched one by one, each row would wait for any busy thread."""
    (text,) = db.execute(f"SELECT '[' || ifnull(group_concat(row), '') || ']' FROM ({query})", parameters).fetchone()
    return decode(text, type=list[Any])


def _roots(db: Connection) -> dict[int, Root]:
    return {row[0]: Root(*row[1:]) for row in db.execute("SELECT id, machine, provider, path FROM roots")}


def select_calls(db: Connection, where: str, parameters: Sequence[object] = ()) -> Iterator[Call]:
    """Streams rows. Reports must ask for `NOT shadowed`; merges and exports want those too."""
    roots = _roots(db)
    for row in db.execute(f"{_CALLS} WHERE {where}", parameters):
        call = Call(*row)
        call.root = roots[row[30]]
        call.truncated, call.compaction, call.after_compaction = row[21] == 1, row[25] == 1, row[26] == 1
        call.copied, call.secondary = row[27] == 1, row[28] == 1
        yield call


def select_tasks(db: Connection, where: str = "1", parameters: Sequence[object] = ()) -> Iterator[Task]:
    roots = _roots(db)
    for row in rows_at_once(db, f"{_TASKS} WHERE {where}", parameters):
        task = Task(*row)
        task.root = roots[row[-1]]
        yield task


def keys_with_tombstones(db: Connection, keys: Iterable[int]) -> set[int]:
    """Those of the keys that have a tombstone."""
    if not db.execute("SELECT 1 FROM tombstones").fetchone():
        return set()
    return {row[0] for row in db.execute(f"SELECT key FROM tombstones WHERE key {IN_LIST}", (as_list(keys),))}


def call_span(db: Connection) -> tuple[int, int] | None:
    """The times of the first and the last call."""
    edge = "SELECT at FROM calls WHERE NOT shadowed ORDER BY at {} LIMIT 1"
    first, last = db.execute(f"SELECT ({edge.format('ASC')}), ({edge.format('DESC')})").fetchone()
    return None if first is None else (first, last)


def sum_by_quarter(db: Connection, start: int, end: int, tiered: Mapping[int, Collection[int]]) -> list[Any]:
    """Sums over calls that share a quarter of an hour, an origin, a kind and so a price.

    `tiered` has, for each long-context threshold, the kinds to which it applies.
    """
    crossed = (
        f"(kind IN ({', '.join(map(str, kinds))}) AND {_PROMPT_TOKENS} > {size})" for size, kinds in tiered.items()
    )
    band = " + ".join(crossed) or "NULL"
    query = f"""
        SELECT json_array(
            at / {QUARTER_MS}, origin, kind, max({_PROMPT_TOKENS}), min(at), max(at), count(*),
            sum(calls), sum(input), sum(cache_read), sum(cache_write), sum(cache_write_1h), sum(output),
            sum(reasoning), sum(searches), sum(charge)
        ) AS row
        FROM calls WHERE at >= ? AND at < ? AND NOT shadowed
        GROUP BY at / {QUARTER_MS}, origin, kind, charge > 0, {band}
    """
    return rows_at_once(db, query, (start, end))


def select_kinds(db: Connection, after_id: int) -> list[tuple[int, str, str, str, str, str]]:
    return db.execute("SELECT id, model, speed, tier, geo, error FROM kinds WHERE id > ?", (after_id,)).fetchall()


def select_origins(db: Connection, ids: Collection[int]) -> list[tuple[int, str, int, str, str]]:
    query = f"SELECT json_array(id, task, root, folder, branch) AS row FROM origins WHERE id {IN_LIST}"
    return rows_at_once(db, query, (as_list(ids),))


def repositories(db: Connection) -> dict[tuple[str, str], str]:
    """The repository of each machine's folders."""
    return {(row[0], row[1]): row[2] for row in db.execute("SELECT machine, path, repository FROM folders")}


def folder_count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM folders").fetchone()[0])


def accounts_with_calls(db: Connection) -> set[str]:
    query = """
        SELECT account FROM roots WHERE id IN (SELECT DISTINCT root FROM origins) AND EXISTS (
            SELECT 1 FROM origins CROSS JOIN calls ON origin = origins.id WHERE root = roots.id AND NOT shadowed)
    """
    return {row[0] for row in db.execute(query)}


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


def summed_calls(db: Connection) -> dict[int, int]:
    """How many each root has."""
    query = "SELECT root, sum(calls) FROM calls JOIN origins ON origins.id = origin WHERE calls > 1 AND NOT shadowed"
    return dict(db.execute(f"{query} GROUP BY root"))


def tombstones(db: Connection) -> Iterator[int]:
    return (row[0] for row in db.execute("SELECT key FROM tombstones ORDER BY key"))


def tombstone_count(db: Connection) -> int:
    """Tombstones are never removed, so this tells whether there are new ones."""
    return int(db.execute("SELECT count(*) FROM tombstones").fetchone()[0])


def row_count(db: Connection, start: int, end: int) -> int:
    """The calls made and the tasks started in a span."""
    query = """
        SELECT (SELECT count(*) FROM calls WHERE at >= ?1 AND at < ?2)
             + (SELECT count(*) FROM tasks WHERE started_at >= ?1 AND started_at < ?2)
    """
    return int(db.execute(query, (start, end)).fetchone()[0])


def task_starts(db: Connection, since_revision: int) -> list[int]:
    return [row[0] for row in db.execute("SELECT started_at FROM tasks WHERE revision > ?", (since_revision,))]


def folders_in_use(db: Connection) -> set[tuple[str, str]]:
    """The machine and folder of every call and task."""
    query = """
        SELECT machine, folder FROM origins JOIN roots ON roots.id = root
        WHERE EXISTS (SELECT 1 FROM calls WHERE origin = origins.id)
        UNION SELECT machine, folder FROM tasks JOIN roots ON roots.id = root
    """
    return set(db.execute(query))
