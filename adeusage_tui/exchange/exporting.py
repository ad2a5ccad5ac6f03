"""Writes the ledger, or a part of it, as an export."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import IO, NamedTuple

from adeusage_tui.core.clock import END_OF_TIME
from adeusage_tui.core.rows import Call, Root, Task
from adeusage_tui.exchange import records
from adeusage_tui.exchange.container import write_records
from adeusage_tui.exchange.records import BodyRecord
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.accounts import StoredRoot, machine_names, machine_people, stored_accounts, stored_roots
from adeusage_tui.ledger.folders import stored_folders
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.ledger.tombstones import all_tombstones


class TimeSlice(NamedTuple):
    """The calls made and the tasks started from `start` up to `end`."""

    start: int
    end: int
    tombstones: bool


class Extract(NamedTuple):
    """The rows of a narrowed export. It has no tombstones and no running totals, which would tell of other work."""

    tasks: list[Task]
    calls: Callable[[], Iterable[Call]]


WHOLE = TimeSlice(0, END_OF_TIME, tombstones=True)


def write_export(
    db: Connection, file: IO[bytes], now: int, part: TimeSlice | Extract = WHOLE, titles: bool = False, person: str = ""
) -> Counter[type]:
    """Writes an export inside the caller's read transaction, and returns how many records of each type it has.

    `person` is the user's name, which is given to each machine that is nobody else's.
    """
    written: Counter[type] = Counter()

    def counted() -> Iterator[BodyRecord]:
        for record in _records(db, part, titles, person):
            written[type(record)] += 1
            yield record

    write_records(file, records.Header(records.FORMAT, records.VERSION, this_machine(db), now, person), counted())
    return written


def _records(db: Connection, part: TimeSlice | Extract, titles: bool, person: str) -> Iterator[BodyRecord]:
    roots = {row.root: row for row in stored_roots(db)}
    numbers = {root: stored.id for root, stored in roots.items()}
    tasks: Iterable[Task]
    extras: Iterable[BodyRecord]
    if isinstance(part, Extract):
        used = {task.root for task in part.tasks} | {call.root for call in part.calls()}
        yield from _names(db, [roots[root] for root in sorted(used)], person, only_used=True)
        tasks, calls, extras = part.tasks, part.calls(), ()
    else:
        yield from _names(db, roots.values(), person, only_used=False)
        for tombstone in all_tombstones(db) if part.tombstones else ():
            yield records.TombstoneRecord(records.key_text(tombstone.key), tombstone.reason, tombstone.version)
        tasks = stored_calls.tasks_started_between(db, part.start, part.end)
        calls = stored_calls.calls_and_copies_between(db, part.start, part.end)
        extras = _extras(db, part, numbers, titles)

    folders = set()
    task_record, call_record = records.TASKS.writer(numbers, titles), records.CALLS.writer(numbers, titles)
    for task in tasks:
        folders.add((task.root.machine, task.folder))
        yield task_record(task)
    yield from extras
    for call in calls:
        folders.add((call.root.machine, call.folder))
        yield call_record(call)
    for place, folder in stored_folders(db).items():
        if place in folders:
            yield records.FolderRecord(*place, folder.repository, folder.remote, folder.state)


def _names(db: Connection, roots: Collection[StoredRoot], person: str, only_used: bool) -> Iterator[BodyRecord]:
    people = machine_people(db)
    for machine, name in machine_names(db).items():
        if not only_used or any(root.machine == machine for root in roots):
            yield records.MachineRecord(machine, name, people.get(machine, person))
    for account in stored_accounts(db).values():
        if not only_used or any(root.account == account.id for root in roots):
            yield records.AccountRecord(*account)
    yield from (records.RootRecord(root.id, root.machine, root.provider, root.path, root.account) for root in roots)


def _extras(db: Connection, part: TimeSlice, numbers: Mapping[Root, int], titles: bool) -> Iterator[BodyRecord]:
    for table, row_format in records.EXTRAS.items():
        rows = stored_calls.rows_between(db, table, part.start, part.end)
        yield from map(row_format.writer(numbers, titles), rows)
