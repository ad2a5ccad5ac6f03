"""Reads calls and tasks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.json import Decoder, decode

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.fields import Field
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger.tables import (
    EXTRA_TABLES,
    IN_LIST,
    ExtraTable,
    as_list,
    call_fields,
    column_list,
    columns_of,
    roots_by_id,
    value_reader,
)

T = TypeVar("T")

_PROMPT_TOKENS = "iif(largest_prompt, largest_prompt, (calls = 1) * (input + cache_read + cache_write))"
_OF_TASKS = f"origin IN (SELECT id FROM origins WHERE task {IN_LIST})"
_COUNTS = ("calls", "input", "cache_read", "cache_write", "cache_write_1h", "output", "reasoning")  # as in a tally


class CallType(NamedTuple):
    """What many calls share, apart from where they were made. A flag is 0 or 1."""

    model: str
    speed: str
    tier: str
    geo: str
    error: str
    truncated: int
    compaction: int
    after_compaction: int
    lower_bound: int
    approximate_date: int
    approximate_cost: int
    shortfall: str


class StoredOrigin(Struct, array_like=True, gc=False):
    id: int
    task: str
    root: int
    folder: str
    branch: str


class QuarterSum(Struct, array_like=True, gc=False):
    """Calls that share a quarter of an hour, an origin, a type and so a price."""

    quarter: int
    origin: int
    call_type: int
    prompt_tokens: int  # the largest
    first_at: int
    last_at: int
    rows: int
    counts: tuple[int, ...]
    searches: int
    charge: int


class StoredCall(Struct, array_like=True, gc=False):
    """A call with the ids of what it shares, which is much quicker to read than a `Call`."""

    at: int
    origin: int
    call_type: int
    counts: tuple[int, ...]
    searches: int
    prompt_tokens: int
    charge: int
    requested_at: int
    duration_ms: int
    prompt: int
    prompt_key: int


def _json_row(row_type: type[Struct], **expressions: str) -> str:
    """The SQL for one row. A field is the column of its name, unless it is given an expression."""
    return f"json_array({', '.join(expressions.get(name, name) for name in row_type.__struct_fields__)}) AS row"


def _rows_at_once(db: Connection, row_type: type[T], query: str, parameters: Sequence[object] = ()) -> list[T]:
    """The rows of a query that selects a JSON array as `row`.

    Fetched one by one, each would wait for any busy thread.
    """
    (text,) = db.execute(f"SELECT '[' || ifnull(group_concat(row), '') || ']' FROM ({query})", parameters).fetchone()
    return decode(text, type=list[row_type])  # type: ignore[valid-type]


def select_calls(db: Connection, where: str, parameters: Sequence[object] = ()) -> Iterator[Call]:
    """Streams the calls that meet a condition on the columns of `calls`. Only the ledger's own modules write one.

    A fork's hidden copies are among them, unless the condition says `NOT shadowed`.
    """
    own, origin, call_type = call_fields(""), call_fields("origins"), call_fields("call_types")
    roots, fetched = roots_by_id(db), ["origin", "call_type", *(field.name for field in (*own, *origin, *call_type))]
    in_order = itemgetter(*map(fetched.index, Call.__struct_fields__))

    def shared(table: str, fields: list[Field]) -> Callable[[int], tuple[object, ...]]:
        read, query = value_reader(fields, roots), f"SELECT {column_list(fields)} FROM {table} WHERE id = ?"
        return lru_cache(4096)(lambda number: tuple(read(db.execute(query, (number,)).fetchone())))

    origin_of, type_of = shared("origins", origin), shared("call_types", call_type)
    rows = db.execute(f"SELECT origin, call_type, {column_list(own)} FROM calls WHERE {where}", parameters)
    return (Call(*in_order(row + origin_of(row[0]) + type_of(row[1]))) for row in rows)


def calls_between(db: Connection, start: int, end: int, origins: Collection[int] | None = None) -> Iterator[Call]:
    """The calls that count, of these origins or of all, in the order of their answers."""
    where = "at >= ? AND at < ? AND NOT shadowed"
    if origins is None:
        return select_calls(db, f"{where} ORDER BY at", (start, end))
    return select_calls(db, f"{where} AND +origin {IN_LIST} ORDER BY at", (start, end, as_list(origins)))


def calls_and_copies_between(db: Connection, start: int, end: int) -> Iterator[Call]:
    """As `calls_between`, but with the forks' hidden copies, which another ledger needs for its merge."""
    return select_calls(db, "at >= ? AND at < ? ORDER BY at", (start, end))


def _select_tasks(db: Connection, where: str, *parameters: object) -> list[Task]:
    columns = columns_of(Task)
    query = f"SELECT json_array({columns.names}) AS row FROM tasks WHERE {where}"
    return list(map(columns.reader(roots_by_id(db)), _rows_at_once(db, list, query, parameters)))


def all_tasks(db: Connection) -> list[Task]:
    return _select_tasks(db, "1")


def tasks_by_id(db: Connection, ids: Iterable[str]) -> list[Task]:
    return _select_tasks(db, f"id {IN_LIST}", as_list(ids))


def tasks_started_between(db: Connection, start: int, end: int) -> list[Task]:
    return _select_tasks(db, "started_at >= ? AND started_at < ?", start, end)


def changed_tasks(db: Connection, since_revision: int) -> list[Task]:
    return _select_tasks(db, "revision > ?", since_revision)


def select_rows(db: Connection, table: ExtraTable, where: str, parameters: Sequence[object] = ()) -> Iterator[Any]:
    """Streams the rows of an extra table that meet a condition."""
    columns = columns_of(table.row_type)
    read = columns.reader(roots_by_id(db))
    return map(read, db.execute(f"SELECT {columns.names} FROM {table.name} WHERE {where}", parameters))


def rows_between(db: Connection, table: ExtraTable, start: int, end: int) -> Iterator[Any]:
    """An extra table's rows in a span of time, with the earlier rows of their series."""
    where = "at >= ?1 AND at < ?2"
    if table.series:
        where = f"at < ?2 AND {table.series} IN (SELECT {table.series} FROM {table.name} WHERE {where})"
    return select_rows(db, table, where, (start, end))


def call_span(db: Connection) -> tuple[int, int] | None:
    """The times of the first and the last call."""
    edge = "SELECT at FROM calls WHERE NOT shadowed ORDER BY at {} LIMIT 1"
    first, last = db.execute(f"SELECT ({edge.format('ASC')}), ({edge.format('DESC')})").fetchone()
    return None if first is None else (first, last)


def sum_by_quarter(db: Connection, start: int, end: int, tiered: Mapping[int, Collection[int]]) -> list[QuarterSum]:
    """The sums of the calls from `start` up to `end`.

    `tiered` has, for each long-context threshold, the call types to which it applies. Calls on either side of one are
    summed apart.
    """
    crossed = (
        f"(call_type IN ({', '.join(map(str, types))}) AND {_PROMPT_TOKENS} > {size})" for size, types in tiered.items()
    )
    band = " + ".join(crossed) or "NULL"
    row = _json_row(
        QuarterSum,
        quarter=f"at / {QUARTER_MS}",
        prompt_tokens=f"max({_PROMPT_TOKENS})",
        first_at="min(at)",
        last_at="max(at)",
        rows="count(*)",
        counts=f"json_array({', '.join(f'sum({name})' for name in _COUNTS)})",
        searches="sum(searches)",
        charge="sum(charge)",
    )
    # A vendor's charge stands in for the price of all that it is summed with, so charged calls are summed apart.
    query = f"""
        SELECT {row} FROM calls WHERE at >= ? AND at < ? AND NOT shadowed
        GROUP BY at / {QUARTER_MS}, origin, call_type, charge > 0, {band}
    """
    return _rows_at_once(db, QuarterSum, query, (start, end))


def call_types(db: Connection, after_id: int = 0) -> dict[int, CallType]:
    """The call types by their ids, from `after_id` on and without it."""
    columns = ("shortfall != ''" if name == "lower_bound" else name for name in CallType._fields)
    rows = db.execute(f"SELECT id, {', '.join(columns)} FROM call_types WHERE id > ?", (after_id,))
    return {number: CallType(*values) for number, *values in rows}


def select_origins(db: Connection, ids: Collection[int]) -> list[StoredOrigin]:
    query = f"SELECT {_json_row(StoredOrigin)} FROM origins WHERE id {IN_LIST}"
    return _rows_at_once(db, StoredOrigin, query, (as_list(ids),))


def folder_count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM folders").fetchone()[0])


def accounts_with_calls(db: Connection) -> set[str]:
    query = """
        SELECT account FROM roots WHERE id IN (SELECT DISTINCT root FROM origins) AND EXISTS (
            SELECT 1 FROM origins CROSS JOIN calls ON origin = origins.id WHERE root = roots.id AND NOT shadowed)
    """
    return {row[0] for row in db.execute(query)}


def changed_task_ids(db: Connection, since_revision: int) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM tasks WHERE revision > ?", (since_revision,))]


def tasks_of_origins(db: Connection, after_id: int) -> dict[int, str]:
    """The task of each origin whose id is above `after_id`."""
    return dict(db.execute("SELECT id, task FROM origins WHERE id > ?", (after_id,)))


def first_call_at(db: Connection, tasks: Collection[str]) -> int | None:
    query = f"SELECT min(+at) FROM calls WHERE {_OF_TASKS} AND NOT shadowed"
    first: int | None = db.execute(query, (as_list(tasks),)).fetchone()[0]
    return first


def origins_of_tasks(db: Connection, tasks: Collection[str]) -> dict[int, str]:
    """The ids of these tasks' origins, each with its task."""
    return dict(db.execute(f"SELECT id, task FROM origins WHERE task {IN_LIST}", (as_list(tasks),)))


def of_origins_since(since: int) -> str:
    """The condition for the calls that count, whose parameters are a time and a list of origins.

    The latest calls are found by time, so that a long task is not read again.
    """
    # A `+` keeps SQLite from that column's index. Unlike INDEXED BY, it also works on the views of an older ledger.
    where = f"at >= ? AND +origin {IN_LIST}" if since else f"+at >= ? AND origin {IN_LIST}"
    return f"{where} AND NOT shadowed"


def calls_of_origins(db: Connection, origins: Collection[int], since: int) -> list[StoredCall]:
    """The calls of these origins from `since` on, in the order of their answers."""
    row = _json_row(StoredCall, counts=f"json_array({', '.join(_COUNTS)})", prompt_tokens=_PROMPT_TOKENS)
    query = f"SELECT {row} FROM calls WHERE {of_origins_since(since)} ORDER BY +at, prompt, calls, requested_at, key"
    decode_row = Decoder(StoredCall).decode
    return [decode_row(text) for (text,) in db.execute(query, (since, as_list(origins)))]


def context_at(db: Connection, task: str, at: int) -> tuple[int, int]:
    """The size of the prompt that was answered at that moment, and when its request went out."""
    query = f"""
        SELECT max({_PROMPT_TOKENS}), iif(requested_at, requested_at, at)
        FROM calls WHERE at = ? AND +{_OF_TASKS} AND NOT shadowed
    """
    tokens, requested_at = db.execute(query, (at, as_list([task]))).fetchone()
    return tokens or 0, requested_at or 0


def summed_calls(db: Connection) -> dict[int, int]:
    """For each root, how many of its calls are known only as parts of sums."""
    query = """
        SELECT root, sum(calls) FROM calls JOIN origins ON origins.id = origin
        WHERE (calls > 1 OR sum_key) AND NOT shadowed GROUP BY root
    """
    return dict(db.execute(query))


def row_count(db: Connection, start: int, end: int) -> int:
    """The calls made, the tasks started and the rows of the extra tables in a span."""
    times = {"calls": "at", "tasks": "started_at"} | {table.name: "at" for table in EXTRA_TABLES}
    counts = (f"(SELECT count(*) FROM {table} WHERE {at} >= ?1 AND {at} < ?2)" for table, at in times.items())
    return int(db.execute(f"SELECT {' + '.join(counts)}", (start, end)).fetchone()[0])


def changed_task_starts(db: Connection, since_revision: int) -> list[int]:
    return [row[0] for row in db.execute("SELECT started_at FROM tasks WHERE revision > ?", (since_revision,))]


def folders_in_use(db: Connection) -> set[tuple[str, str]]:
    """The machine and folder of every call and task."""
    query = """
        SELECT machine, folder FROM origins JOIN roots ON roots.id = root
        WHERE EXISTS (SELECT 1 FROM calls WHERE origin = origins.id)
        UNION SELECT machine, folder FROM tasks JOIN roots ON roots.id = root
    """
    return set(db.execute(query))
