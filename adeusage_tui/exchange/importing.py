"""Checks an export from end to end, then merges it into the ledger."""

from collections.abc import Collection, Iterable, Iterator
from io import RawIOBase
from sqlite3 import Connection
from tempfile import TemporaryFile
from typing import IO, Any, cast

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.core.rows import Call, Root, Task, Tombstone
from adeusage_tui.exchange import records
from adeusage_tui.exchange.container import RefusedError, read_records
from adeusage_tui.exchange.names import merge_names, name_writer, writers_machines
from adeusage_tui.exchange.records import (
    BodyRecord,
    FolderRecord,
    MachineRecord,
    RootRecord,
    RowRecord,
    TombstoneRecord,
)
from adeusage_tui.ledger import calls as stored_calls
from adeusage_tui.ledger import forget
from adeusage_tui.ledger.accounts import machine_names
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.folders import Folder, Place, store_folders, stored_folders
from adeusage_tui.ledger.imports import dropped_machines, keys_besides, read_all_again, readmit
from adeusage_tui.ledger.meta import next_revision
from adeusage_tui.ledger.people import is_user, teammates
from adeusage_tui.ledger.tombstones import forgotten_tasks
from adeusage_tui.ledger.writer import store
from adeusage_tui.sources.kit.times import latest_possible_ms

MAX_FILE_BYTES = 2 * 2**30
MAX_NAME_BYTES = 4 * 2**20  # of the machine, account and root records, which are held in memory
_BATCH_BYTES = 2 * 2**20


class Imported(Struct):
    calls: int = 0  # in the file
    rows: int = 0  # its calls, tasks, tombstones and rows of extra tables
    changed: int = 0  # calls that were new or told more
    removed: int = 0  # calls that its tombstones named
    machines: set[str] = set()  # the ids of its writer's machines


class _Copying(RawIOBase):
    """A reader that keeps a copy of what it reads, since a pipe cannot be read twice and a file may change."""

    def __init__(self, source: IO[bytes], copy: IO[bytes]) -> None:
        self._source, self._copy = source, copy

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        if self._copy.tell() + len(data) > MAX_FILE_BYTES:
            raise RefusedError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
        self._copy.write(data)
        buffer[: len(data)] = data
        return len(data)


def import_file(
    db: Connection,
    file: IO[bytes],
    titles: bool,
    *,
    user: str | None = None,
    person: str | None = None,
    is_synced: bool = False,
) -> Imported:
    """Merges an export into the ledger, in batches, so that no scan waits for long.

    A faulty file raises `RefusedError` before anything is written. `user` is the user's own name, and `person` outranks
    the one in the file. A file that `is_synced` brings back no machine that the user dropped.
    """
    with TemporaryFile() as copy:
        header, body = read_records(cast("IO[bytes]", _Copying(file, copy)))
        names = _check(body)
        copy.seek(0)
        machines = {record.id for record in names if isinstance(record, MachineRecord)}
        unwanted = _Unwanted(dropped_machines(db) & machines if is_synced else set(), names)
        if unwanted.machines:
            unwanted.find_sums(record for _, _, record in read_records(copy)[1])
            copy.seek(0)
        names = [record for record in names if record not in unwanted]
        with transaction(db):
            taken_for_own = machine_names(db).keys() - teammates(db, user).keys()
            readmit(db, machines - unwanted.machines)
            author = merge_names(db, header, names)
            if person is not None:
                name_writer(db, header, names, person)
            others = teammates(db, user)
            if taken_for_own & others.keys():
                read_all_again(db)
        is_teammates = header.machine in others or not is_user(header.person if person is None else person, user)
        merge = _Merge(db, names, titles, author, others.keys(), is_teammates)
        for batch in _batches(read_records(copy)[1]):
            with transaction(db):
                merge.add([record for record in batch if record not in unwanted] if unwanted.machines else batch)
        return replace(merge.finish(), machines=writers_machines(header, names))


class _Unwanted:
    """Tells which records belong to machines that the user has dropped."""

    def __init__(self, machines: set[str], names: list[records.NameRecord]) -> None:
        self.machines = machines
        self._roots = {one.number for one in names if isinstance(one, RootRecord) and one.machine in machines}
        self._sums: set[str] = set()

    def find_sums(self, body: Iterable[Any]) -> None:
        """Finds the running totals of those machines.

        A total names no machine, but the calls that hold its growth do.
        """
        self._sums = {one.sum_key for one in body if getattr(one, "sum_key", None) and one in self}

    def __contains__(self, record: Any) -> bool:
        if isinstance(record, MachineRecord):
            return record.id in self.machines
        if isinstance(record, RootRecord | FolderRecord):
            return record.machine in self.machines
        return record.root in self._roots if hasattr(record, "root") else getattr(record, "sum_key", "") in self._sums


def _check(body: Iterable[tuple[int, int, BodyRecord]]) -> list[records.NameRecord]:
    """Reads all records, refuses what no single field's bounds can catch, and returns the records of names."""
    names: list[records.NameRecord] = []
    roots: set[int] = set()
    name_bytes, latest = 0, latest_possible_ms()
    for number, size, record in body:
        if isinstance(record, RowRecord):
            if fault := _fault_of(record, roots, latest):
                raise RefusedError(f"line {number:,} {fault}")
        elif isinstance(record, records.NameRecord):
            if (name_bytes := name_bytes + size) > MAX_NAME_BYTES:
                raise RefusedError(f"its machines, accounts and roots take more than {MAX_NAME_BYTES:,} bytes")
            names.append(record)
            if isinstance(record, RootRecord):
                if record.number in roots:
                    raise RefusedError(f"line {number:,} repeats the number of a root")
                roots.add(record.number)
    return names


def _fault_of(record: Any, roots: set[int], latest: int) -> str:
    if hasattr(record, "root") and record.root not in roots:
        return "names a root that no earlier line gives"
    if (record.at if hasattr(record, "at") else record.started_at) > latest:
        return "has a time more than a year from now"
    if hasattr(record, "cache_write_1h") and (
        record.cache_write_1h > record.cache_write or record.reasoning > record.output
    ):
        return "has token counts that contradict each other"
    return ""


def _batches(body: Iterable[tuple[int, int, BodyRecord]]) -> Iterator[list[BodyRecord]]:
    batch: list[BodyRecord] = []
    batch_bytes = 0
    for _, size, record in body:
        batch.append(record)
        if (batch_bytes := batch_bytes + size) >= _BATCH_BYTES:
            yield batch
            batch, batch_bytes = [], 0
    yield batch


class _Merge:
    """Writes the rows of one checked export into the ledger."""

    def __init__(
        self,
        db: Connection,
        names: list[records.NameRecord],
        titles: bool,
        author: str | None,
        others: Collection[str],
        is_teammates: bool,
    ) -> None:
        """`author` is the machine that wrote the file, if this is its newest.

        `others` has all teammates' machines. The tombstones of a teammate's file remove none of the user's own calls.
        """
        self._db = db
        self._author = author
        self._others = others
        self._is_teammates = is_teammates
        roots = {r.number: Root(r.machine, r.provider, r.path) for r in names if isinstance(r, RootRecord)}
        self._readers = {one.record_type: one.reader(roots, titles) for one in records.ROW_FORMATS}
        self._outlines: dict[str, Task] = {}
        self._result = Imported()

    def add(self, batch: list[BodyRecord]) -> None:
        db, result = self._db, self._result
        tombstones = [
            Tombstone(records.key_number(record.key), record.reason, record.reader_version)
            for record in batch
            if isinstance(record, TombstoneRecord)
        ]
        rows = [self._readers[type(record)](record) for record in batch if isinstance(record, RowRecord)]
        calls, tasks = [row for row in rows if type(row) is Call], [row for row in rows if type(row) is Task]
        if tombstones:
            own = keys_besides(db, self._others, [one.key for one in tombstones]) if self._is_teammates else set()
            result.removed += forget.apply_tombstones(db, [one for one in tombstones if one.key not in own])
        extra = [row for row in rows if type(row) not in (Call, Task)]
        result.changed += store(db, calls, tasks, rows=extra, others=self._others)
        result.calls += len(calls)
        result.rows += len(rows) + len(tombstones)
        forgotten = forgotten_tasks(db, [task.id for task in tasks])
        self._outlines |= {task.id: forget.outline_of(task) for task in tasks if task.id in forgotten}
        self._add_folders([record for record in batch if isinstance(record, FolderRecord)])

    def finish(self) -> Imported:
        if self._outlines:
            with transaction(self._db):
                forget.clear_traces(self._db, self._outlines.values())
        return self._result

    def _add_folders(self, folders: list[FolderRecord]) -> None:
        """Stores the folders that are in use. An old file must not bring back the name of a forgotten project."""
        if not folders:
            return
        offered = {(one.machine, one.path): Folder(one.repository, one.state, one.remote) for one in folders}
        known = stored_folders(self._db)
        if new := offered.keys() - known.keys():
            new &= stored_calls.folders_in_use(self._db)
        told = {place for place in offered.keys() & known.keys() if self._is_news(place, offered[place], known[place])}
        store_folders(self._db, {place: offered[place] for place in new | told})
        if new:
            next_revision(self._db)

    def _is_news(self, place: Place, offered: Folder, known: Folder) -> bool:
        """Files come in any order, so only a machine's own newest one changes what is known of its folders."""
        if place[0] == self._author:
            return True
        return not known.state or (not known.remote and offered.state == known.state)
