"""Writes the ledger, or a part of it, as an export."""

from collections import Counter
from collections.abc import Iterator
from sqlite3 import Connection
from typing import IO, NamedTuple

from adeusage_tui.core.rows import Root
from adeusage_tui.exchange import records
from adeusage_tui.exchange.container import write_records
from adeusage_tui.exchange.records import BodyRecord
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger.accounts import machine_names, machine_people, stored_accounts, stored_roots
from adeusage_tui.ledger.folders import stored_folders
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.ledger.tombstones import all_tombstones


class Part(NamedTuple):
    """The calls made and the tasks started from `start` up to `end`."""

    start: int
    end: int
    tombstones: bool


WHOLE = Part(0, 2**62, tombstones=True)


def write_export(db: Connection, file: IO[bytes], now: int, part: Part = WHOLE, titles: bool = False) -> Counter[type]:
    """Runs inside the caller's read transaction, and returns how many records of each type it wrote."""
    written: Counter[type] = Counter()

    def counted() -> Iterator[BodyRecord]:
        for record in _records(db, part, titles):
            written[type(record)] += 1
            yield record

    write_records(file, records.Header(records.FORMAT, records.VERSION, this_machine(db), now), counted())
    return written


def _records(db: Connection, part: Part, titles: bool) -> Iterator[BodyRecord]:
    people = machine_people(db)
    yield from (records.MachineRecord(one, name, people.get(one, "")) for one, name in machine_names(db).items())
    yield from (records.AccountRecord(*account) for account in stored_accounts(db).values())
    numbers = {}
    for root in stored_roots(db):
        numbers[Root(root.machine, root.provider, root.path)] = root.id
        yield records.RootRecord(root.id, root.machine, root.provider, root.path, root.account)
    if part.tombstones:
        for tombstone in all_tombstones(db):
            yield records.TombstoneRecord(records.key_text(tombstone.key), tombstone.reason, tombstone.version)

    folders, span = set(), (part.start, part.end)
    task_record, call_record = records.TASKS.writer(numbers, titles), records.CALLS.writer(numbers, titles)
    for task in stored_calls.select_tasks(db, "started_at >= ? AND started_at < ?", span):
        folders.add((task.root.machine, task.folder))
        yield task_record(task)
    for table, row_format in records.EXTRAS.items():
        where = "at >= ?1 AND at < ?2"
        if table.series:
            where = f"at < ?2 AND {table.series} IN (SELECT {table.series} FROM {table.name} WHERE {where})"
        yield from map(row_format.writer(numbers, titles), stored_calls.select_rows(db, table, where, span))
    for call in stored_calls.select_calls(db, "at >= ? AND at < ? ORDER BY at", span):
        folders.add((call.root.machine, call.folder))
        yield call_record(call)
    for place, folder in stored_folders(db).items():
        if place in folders:
            yield records.FolderRecord(*place, folder.repository, folder.remote, folder.state)
