"""Merges calls, tasks and the rows of the extra tables into the ledger."""

from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter, itemgetter
from sqlite3 import Connection
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.fields import Field
from adeusage_tui.core.rows import Call, Root, RunningTotal, Sum, Task, Tombstone
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.calls import select_calls, select_rows, tasks_by_id
from adeusage_tui.ledger.forks import hide_copies
from adeusage_tui.ledger.growth import Counts, growth_of, totals_of
from adeusage_tui.ledger.merge import merge_calls, merge_rows, merge_tasks
from adeusage_tui.ledger.meta import mark_changed, next_revision
from adeusage_tui.ledger.tables import (
    EXTRA_TABLES,
    IN_LIST,
    RUNNING_TOTALS,
    ExtraTable,
    Row,
    as_list,
    call_fields,
    column_list,
    columns_of,
)
from adeusage_tui.ledger.tombstones import add_tombstones, forgotten_keys, forgotten_tasks, tombstones_of

_SAMPLE_STEP = 100


def store(
    db: Connection,
    calls: Iterable[Call],
    tasks: Iterable[Task] = (),
    rejected: Iterable[Tombstone] = (),
    sums: Iterable[Sum] = (),
    rows: Iterable[Struct] = (),
    others: Container[str] = (),
) -> int:
    """Runs inside the caller's transaction, and returns how many calls were new or changed.

    `others` has the machines of teammates.
    """
    calls, rows = list(calls), list(rows)
    for reported in sums:
        stored = _totals(db, reported.total.key)
        added = list(totals_of(reported, stored, forgotten_keys(db, (total.key for total in stored))))
        rows += [total for total, _ in added]
        calls += [call for _, call in added]
    for table in EXTRA_TABLES:
        _store_rows(db, table, [row for row in rows if type(row) is table.row_type])
    sum_keys = {call.sum_key for call in calls} | {row.sum_key for row in rows if isinstance(row, RunningTotal)}
    growth = {key: counts for one in sum_keys - {0} for key, counts in growth_of(_totals(db, one)).items()}

    relinked = _store_tasks(db, tasks, others)
    changed = _store_calls(db, calls, growth, others)
    hide_copies(db, relinked | {call.task for call in changed if call.echo})
    add_tombstones(db, rejected)
    return len(changed)


def _totals(db: Connection, sum_key: int) -> list[RunningTotal]:
    return list(select_rows(db, RUNNING_TOTALS, "sum_key = ?", (sum_key,)))


def _by_key(rows: Iterable[Row], key: Callable[[Row], Hashable], merge: Callable[[Row, Row], Row]) -> dict[Any, Row]:
    merged: dict[Hashable, Row] = {}
    for row in rows:
        if (earlier := merged.setdefault(key(row), row)) is not row:
            merged[key(row)] = merge(earlier, row)
    return merged


def _store_calls(
    db: Connection, calls: Sequence[Call], growth: dict[int, Counts], others: Container[str]
) -> Collection[Call]:
    """`growth` has the counts of those calls that are parts of sums."""
    if kept_out := tombstones_of(db, (call.key for call in calls)):
        calls = [call for call in calls if call.key not in kept_out or not kept_out[call.key].keeps_out(call.version)]
    fresh: dict[int, Call] = _by_key(calls, attrgetter("key"), merge_calls)
    for key in growth.keys() & fresh.keys():
        fresh[key] = replace(fresh[key], **growth[key])

    writer = _CallWriter(db)
    unwritten = writer.insert_new(fresh.values()) if _are_mostly_new(db, list(fresh)) else set(fresh)
    quarters = set()
    for stored in list(select_calls(db, f"key {IN_LIST}", (as_list(unwritten | growth.keys()),))):
        key = stored.key
        merged = merge_calls(stored, fresh.get(key, stored), others)
        merged = replace(merged, **growth[key]) if key in growth else merged
        if merged != stored:
            fresh[key] = merged
            unwritten.add(key)
            quarters.add(stored.at // QUARTER_MS)
        elif key in unwritten:
            del fresh[key]
    writer.replace([call for key, call in fresh.items() if key in unwritten])
    mark_changed(db, quarters | {call.at // QUARTER_MS for call in fresh.values()})
    return fresh.values()


def _are_mostly_new(db: Connection, keys: list[int]) -> bool:
    """Whether few of many keys are stored, judged by a sample. Looking each up before inserting it would be wasted."""
    sample = keys[_SAMPLE_STEP::_SAMPLE_STEP]
    (known,) = db.execute(f"SELECT count(*) FROM calls WHERE key {IN_LIST}", (as_list(sample),)).fetchone()
    return bool(known < len(sample) / 4)


def _picker(fields: Iterable[Field]) -> Callable[[tuple[Any, ...]], Any]:
    """Takes these fields from a call's tuple, which is much quicker than by their names."""
    return itemgetter(*(Call.__struct_fields__.index(field.name) for field in fields))


class _CallWriter:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._root_id = _root_ids(db)
        own = call_fields("")
        self._into = f"INTO calls (origin, call_type, {column_list(own)}) VALUES (?, ?{', ?' * len(own)})"
        self._own = _picker(own)
        self._origin, self._origin_id = self._shared("origins")
        self._type, self._type_id = self._shared("call_types")

    def insert_new(self, calls: Iterable[Call]) -> set[int]:
        """Inserts the calls that are new, and returns the keys of the others, which it leaves as they are."""
        known: set[int] = set()
        self._db.create_function("note_known", 1, known.add)  # gives NULL, so that nothing is updated
        on_conflict = "ON CONFLICT (key) DO UPDATE SET shadowed = shadowed WHERE note_known(excluded.key)"
        # A large ledger's index of keys outgrows the cache, so fill a quarter of it at a time. Sorting by the whole
        # key would scatter the calls of one time, which reports read together.
        by_quarter_of_keys = sorted(calls, key=lambda call: call.key >> 62)
        self._db.executemany(f"INSERT {self._into} {on_conflict}", self._rows(by_quarter_of_keys))
        return known

    def replace(self, calls: Iterable[Call]) -> None:
        self._db.executemany(f"INSERT OR REPLACE {self._into}", self._rows(calls))

    def _rows(self, calls: Iterable[Call]) -> Iterator[tuple[object, ...]]:
        origin, origin_id, type_of, type_id, own = self._origin, self._origin_id, self._type, self._type_id, self._own
        return ((origin_id(origin(call)), type_id(type_of(call)), *own(call)) for call in map(astuple, calls))

    def _shared(self, table: str) -> tuple[Callable[[tuple[Any, ...]], Any], Callable[[tuple[object, ...]], int]]:
        """What a call has in a shared table, and the id of the row with those values, which is made if need be."""
        fields = call_fields(table)
        names, marks = column_list(fields), ", ".join("?" * len(fields))

        def row_id(shared: tuple[object, ...]) -> int:
            values = [self._root_id(value) if isinstance(value, Root) else value for value in shared]
            if row := self._db.execute(f"SELECT id FROM {table} WHERE ({names}) = ({marks})", values).fetchone():
                return int(row[0])
            return self._db.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", values).lastrowid or 0

        return _picker(fields), cache(row_id)


def _root_ids(db: Connection) -> Callable[[Root], int]:
    return cache(lambda root: root_id(db, root.machine, root.provider, root.path))


def _store_tasks(db: Connection, tasks: Iterable[Task], others: Container[str]) -> set[str]:
    fresh: dict[str, Task] = _by_key(tasks, attrgetter("id"), merge_tasks)
    for forgotten in forgotten_tasks(db, fresh):
        del fresh[forgotten]
    for stored in tasks_by_id(db, fresh):
        fresh[stored.id] = merge_tasks(stored, fresh[stored.id], others)
        if fresh[stored.id] == stored:
            del fresh[stored.id]
    replace_tasks(db, fresh.values())
    return set(fresh)


def replace_tasks(db: Connection, tasks: Collection[Task]) -> None:
    """Writes tasks as they are, without a merge."""
    if tasks:
        columns, root_ids, now = columns_of(Task), _root_ids(db), next_revision(db)
        rows = [(now, *columns.values(task, root_ids)) for task in tasks]
        db.executemany(f"INSERT OR REPLACE INTO tasks (revision, {columns.names}) VALUES (?, {columns.marks})", rows)


def _store_rows(db: Connection, table: ExtraTable, rows: list[Any]) -> None:
    if table.call_key and (tombstones := tombstones_of(db, map(call_key := attrgetter(table.call_key), rows))):
        named = ((row, tombstones.get(call_key(row))) for row in rows)
        rows = [row for row, one in named if not (one and one.keeps_out(getattr(row, "version", 0)))]
    if table.task_id and (forgotten := forgotten_tasks(db, map(task_id := attrgetter(table.task_id), rows))):
        rows = [row for row in rows if task_id(row) not in forgotten]
    if not rows:
        return
    key, leading = attrgetter(*table.key), table.key[0]
    fresh, quarters = _by_key(rows, key, merge_rows), set()
    for stored in list(select_rows(db, table, f"{leading} {IN_LIST}", (as_list({getattr(r, leading) for r in rows}),))):
        if key(stored) in fresh and (merged := merge_rows(stored, fresh.pop(key(stored)))) != stored:
            fresh[key(stored)] = merged
            quarters.add(stored.at // QUARTER_MS)
    columns, root_ids = columns_of(table.row_type), _root_ids(db)
    values = [columns.values(row, root_ids) for row in fresh.values()]
    db.executemany(f"INSERT OR REPLACE INTO {table.name} ({columns.names}) VALUES ({columns.marks})", values)
    mark_changed(db, quarters | {row.at // QUARTER_MS for row in fresh.values()})
