"""Reads a batch of files into the ledger."""

from collections.abc import Callable, Iterable
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.bookmarks import Bookmark, load_bookmark, save_bookmark
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.folders import Folder, store_folders
from adeusage_tui.ledger.limits import store_facts, store_readings
from adeusage_tui.ledger.people import teammates
from adeusage_tui.ledger.writer import store
from adeusage_tui.scan.discover import ReadFailure, Transcript
from adeusage_tui.scan.read_file import read_file
from adeusage_tui.scan.repository import look_at_folders, with_remotes
from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.registry import SOURCES

# Keys are random, so a commit rewrites much of their index. Commits therefore grow with a long scan.
_FEWEST_PER_COMMIT, _MOST_PER_COMMIT = 10_000, 20_000


class IngestOptions(Struct, frozen=True):
    """What a worker process needs to know of the workspace."""

    ledger_file: str
    log_file: str
    home: str
    titles: bool
    user: str | None = None  # the name in the config


class Ingest:
    """Reads files and commits what they hold. A file's calls, offset and reader's state always share a transaction."""

    def __init__(self, db: Connection, options: IngestOptions) -> None:
        self._db = db
        self._options = options
        self._pending: list[tuple[str, Bookmark, Found]] = []
        self._pending_calls = self._committed_calls = 0
        self._folders: dict[str, Folder] = {}

    def read(self, transcripts: Iterable[Transcript], carry_on: Callable[[int], bool]) -> list[ReadFailure]:
        """Reads and commits these files. `carry_on` is told how many more bytes are done, and returns False to stop."""
        failures: list[ReadFailure] = []
        for transcript in transcripts:
            if not self._read_one(transcript, carry_on, failures):
                break
        self._commit()
        return failures

    def _read_one(self, transcript: Transcript, carry_on: Callable[[int], bool], failures: list[ReadFailure]) -> bool:
        """Returns whether to go on with the next file."""
        provider, log_file = transcript.root.provider, Path(self._options.log_file)
        source = call_log_source(provider) if transcript.is_call_log else SOURCES[provider]
        format = source.format_of(transcript.path)
        found = Found(transcript.root, source.version, self._options.titles, self._options.home)
        saved = load_bookmark(self._db, transcript.path)
        assert format is not None
        checkpoints = read_file(transcript, format, saved, found, log_file)
        done_bytes = 0
        while True:
            try:
                bookmark = next(checkpoints)
            except (StopIteration, FileNotFoundError):
                break
            except Exception as error:  # noqa: BLE001 - one file must not stop the others
                failures.append(ReadFailure(transcript.root, f"{transcript.path}: {cause_of(error)}"))
                if not isinstance(error, OSError):
                    log_error(log_file, f"reading {transcript.path}", error)
                break
            bookmark.calls += len(found.calls) + len(found.sums)
            bookmark.skipped += len(found.skipped)
            self._pending_calls += len(found.calls) + len(found.sums)
            self._pending.append((transcript.path, replace(bookmark), found.take()))
            due = max(_FEWEST_PER_COMMIT, min(_MOST_PER_COMMIT, self._committed_calls // 8))
            if not bookmark.stamp or self._pending_calls >= due:
                self._commit()
            if not bookmark.stamp:
                if not carry_on(bookmark.offset - done_bytes):
                    return False
                done_bytes = bookmark.offset
        return carry_on(transcript.size - done_bytes)

    def _commit(self) -> None:
        self._committed_calls += self._pending_calls
        pending, self._pending, self._pending_calls = self._pending, [], 0
        if not pending:
            return
        calls = [call for _, _, found in pending for call in found.calls]
        tasks = [task for _, _, found in pending for task in found.tasks]
        sums = [one for _, _, found in pending for one in found.sums]
        folders = {call.folder for call in calls} | {task.folder for task in tasks} | {one.total.folder for one in sums}
        home, remotes = Path(self._options.home), [one for _, _, found in pending for one in found.remotes]
        self._folders |= look_at_folders(folders - self._folders.keys(), home)
        seen = with_remotes({folder: self._folders[folder] for folder in folders}, remotes, home)
        with transaction(self._db) as db:
            rejected = [one for _, _, found in pending for one in found.rejected]
            store(db, calls, tasks, rejected, sums, others=teammates(db, self._options.user))
            roots = {found.root for _, _, found in pending}
            machine = next(iter(roots)).machine
            store_folders(db, {(machine, path): folder for path, folder in seen.items()})
            for root in roots:
                number, own = root_id(db, machine, root.provider, root.path), [p for p in pending if p[2].root == root]
                store_readings(db, number, [reading for _, _, found in own for reading in found.readings])
                store_facts(db, number, [fact for _, _, found in own for fact in found.facts])
                for path, bookmark, found in own:
                    save_bookmark(db, path, number, bookmark, found.skipped)
