"""What this ledger has read from and written to the sync folder."""

import re
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import msgspec
from msgspec import Struct

from adeusage_tui import __version__
from adeusage_tui.config.settings import Config
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import key_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.accounts import machine_names
from adeusage_tui.ledger.meta import get_meta, set_meta, this_machine
from adeusage_tui.ledger.tables import declared_columns

# Takes in conflict copies, which may hold calls that the winning copy lacks. Temporary files start with `.` or `~`.
SYNC_FILE = re.compile(r"adeusage-([0-9a-f]{16})-.+\.gz")


class Seen(Struct, array_like=True):
    """A file of the sync folder as it was last read or written. `stamp` is its size and time."""

    stamp: str
    refusal: str = ""
    is_newer: bool = False  # in a format that only a later release reads


class SyncState(Struct):
    """What has been synced. It is kept in the ledger, so that a restored backup reads again what it has not seen."""

    folder: str
    reader: str  # see `_reader_of`
    files: dict[str, Seen] = {}
    owed: set[str] = set()  # parts to write although the ledger has not changed
    # The ledger as it was when last written out.
    revision: int = -1
    generation: int = -1
    tombstones: int = -1
    written_at: int | None = None
    merged_at: int | None = None

    def refusals(self) -> list[str]:
        return [f"cannot read {name}: {seen.refusal}" for name, seen in sorted(self.files.items()) if seen.refusal]


class SyncStatus(NamedTuple):
    folder: str
    written_at: int | None
    merged_at: int | None
    machines: list[str]  # the names of the others that have files there
    files: int
    refused: list[str]


def load_state(db: Connection, path: Path) -> SyncState:
    """The stored state, or an empty one if the folder or the reader has changed, so that all is synced again."""
    fresh = SyncState(printable(str(path)), _reader_of(db))
    try:
        state = msgspec.json.decode(get_meta(db, "sync"), type=SyncState)
    except msgspec.DecodeError:
        return fresh
    return state if (state.folder, state.reader) == (fresh.folder, fresh.reader) else fresh


def _reader_of(db: Connection) -> str:
    """Names this machine, release and set of fields. Another release may have ignored or refused something."""
    fields = " ".join(field.name for table in declared_columns().values() for field in table)
    return f"{this_machine(db)} {__version__} {key_of(fields):x}"


def save_state(db: Connection, state: SyncState) -> None:
    set_meta(db, "sync", msgspec.json.encode(state).decode())


def sync_status(db: Connection, places: Places, config: Config) -> SyncStatus | None:
    """As of the last sync. None when the config names no folder."""
    if config.sync_folder is None:
        return None
    state, names = load_state(db, places.expand(config.sync_folder)), machine_names(db)
    others = {match[1] for name in state.files if (match := SYNC_FILE.fullmatch(name))} - {this_machine(db)}
    machines = sorted(names.get(machine, machine) for machine in others)
    return SyncStatus(state.folder, state.written_at, state.merged_at, machines, len(state.files), state.refusals())
