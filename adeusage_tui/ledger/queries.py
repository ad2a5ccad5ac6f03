"""Reads calls and tasks."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection
from typing import Any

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


def buried_keys(db: Connection, keys: Iterable[int]) -> set[int]:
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
