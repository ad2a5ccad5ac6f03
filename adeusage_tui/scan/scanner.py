"""Brings the ledger up to date with the transcripts."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from heapq import nlargest
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from adeusage_tui.config.settings import Config
from adeusage_tui.core.clock import Clock
from adeusage_tui.core.locks import lock_in_turn, touch_lock
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.mounts import NO_ANSWER, look_at_each
from adeusage_tui.core.places import Places
from adeusage_tui.ledger import bookmarks
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.scan import coverage
from adeusage_tui.scan.discover import ReadFailure, RootStatus, Transcript, look_at, newest_first, walk
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.scan.repository import look_again

POOL_FROM_BYTES = 24 * 2**20
_MOST_RECENT = 100  # the most files that `any_changed` can be asked to look at
_LEFT_TO_NEWER = "a newer adeusage reads this file; restart or upgrade this one to see its new calls"


class ScanStatus(NamedTuple):
    at: int | None = None  # when the last scan ended
    files: int = 0
    changed_files: int = 0
    duration_ms: int = 0
    running: bool = False
    failed: bool = False
    done_bytes: int = 0
    total_bytes: int = 0
    roots: tuple[RootStatus, ...] = ()


# Hears of progress, also while another process holds the scan lock. Returns False to stop the scan.
Progress = Callable[[ScanStatus], bool]


class Scanner:
    def __init__(self, places: Places, config: Config, folders: list[CliFolder], clock: Clock) -> None:
        self.status = ScanStatus()
        self.met_stopped_scan = False  # whether the last scan found the lock with a process that does no work
        self._places = places
        self._folders = folders
        self._clock = clock
        self._keeps_titles = config.titles
        self._user = config.person
        self._watched: list[tuple[CliFolder, Path]] | None = None
        self._hung: list[tuple[CliFolder, Path]] = []
        self._with_companions: dict[str, CliFolder] = {}
        self._recent: dict[str, Transcript] = {}

    def transcript_folders(self) -> list[tuple[CliFolder, Path]]:
        """The folders to read, whether they exist or not. They are kept from the last sweep, since every tick asks."""
        if self._watched is None:
            answering = look_at_each({cli.path for cli in self._folders}, os.path.exists)
            tops = [
                (cli, top)
                for cli in self._folders
                for top in (
                    cli.source.transcript_folders(cli.path, self._places) if cli.path in answering else [cli.path]
                )
            ]
            answering = look_at_each({top for _, top in tops}, os.path.exists)
            self._watched = [(cli, top) for cli, top in tops if top in answering]
            self._hung = [(cli, top) for cli, top in tops if top not in answering]
        return self._watched

    def scan(self, db: Connection, hints: Collection[str] | None = None, progress: Progress = lambda _: True) -> None:
        """Sweeps all folders, or looks only at the hinted paths."""
        started, started_at = time.monotonic(), self._clock()
        failures: list[ReadFailure] = []
        try:
            if hints is None:
                stamps = bookmarks.Stamps(db)
                changed, gone = _changed(db, self._sweep(), stamps), self._gone(stamps.unmatched_paths())
            else:
                changed, gone = _changed(db, self._follow(hints)), []
            self.status = self.status._replace(changed_files=len(changed))
            if hints is None:
                look_again(db, self._places.home)
            to_note = coverage.begin_scan(db, self._readable(), started_at) if hints is None else []
            self.met_stopped_scan, is_wanted = False, True

            def carry_on(status: ScanStatus) -> bool:
                nonlocal is_wanted
                is_wanted = progress(status) and is_wanted
                return is_wanted

            if changed or gone:
                failures = self._update(db, changed, gone, carry_on)
            if is_wanted:
                coverage.finish_scan(db, to_note, started_at)
        finally:
            roots = tuple(_with_failures(root, failures) for root in self.status.roots)
            self.status = self.status._replace(
                at=self._clock(),
                duration_ms=round(1000 * (time.monotonic() - started)),
                running=False,
                failed=any(root.status == "failed" for root in roots),
                roots=roots,
            )

    def is_behind(self, db: Connection) -> bool:
        """Whether any transcript has changed since it was read. Opens none of them."""
        return bool(_changed(db, self._sweep(), bookmarks.Stamps(db)))

    def any_changed(self, newest: int) -> bool:
        """Whether one of the files written last has another size now.

        It is a cheap look, for mounts that send no events.
        """
        self._keep_recent(newest)
        for path, known in self._recent.items():
            try:
                if os.stat(path).st_size != known.size:
                    return True
            except OSError:
                return True
        return False

    def _sweep(self) -> Iterator[Transcript]:
        """All transcripts. Once the last is taken, `status` tells how each folder fared."""
        roots: list[RootStatus] = []
        entered: dict[str, set[str]] = {}
        self._with_companions, self._recent, self._watched = {}, {}, None
        for cli, top in self.transcript_folders():
            source = cli.source
            status = RootStatus(source.provider, str(top), "ok", None, 0, cli.root)
            try:
                top.stat()
            except (FileNotFoundError, NotADirectoryError):
                if not any(root.root == cli.root for root in roots):
                    roots.append(status._replace(status="missing"))
                continue
            except OSError as error:
                roots.append(status._replace(status="failed", message=cause_of(error)))
                continue
            files, failures = 0, list[str]()
            entered_here = entered.setdefault(source.provider, set())
            for transcript in walk(str(top), cli.root, source, source.max_depth, entered_here, failures):
                files += 1
                yield self._noted(transcript, cli)
            roots.append(_with_failures(status._replace(files=files), [ReadFailure(cli.root, p) for p in failures]))
        roots += [
            RootStatus(cli.source.provider, str(top), "failed", f"{top}: {NO_ANSWER}", 0, cli.root)
            for cli, top in self._hung
        ]
        self.status = self.status._replace(files=sum(root.files for root in roots), roots=tuple(roots))

    def _follow(self, hints: Collection[str]) -> Iterator[Transcript]:
        """The transcripts that hinted paths concern.

        A new folder may have been filled before it was watched, and any other path may be a companion.
        """
        for cli, top in self.transcript_folders():
            source, prefix = cli.source, f"{top}{os.sep}"
            paths = {hint for hint in hints if hint.startswith(prefix) or hint == str(top)}
            if paths:
                paths.update(path for path, owner in self._with_companions.items() if owner is cli)
            for path in paths:
                depth = source.max_depth - path.count(os.sep, len(prefix))
                if depth > 0 and os.path.isdir(path):
                    yield from (self._noted(one, cli) for one in walk(path, cli.root, source, depth - 1, set(), []))
                elif depth >= 0 and (format := source.format_of(path)):
                    try:
                        transcript = look_at(path, cli.root, source, format)
                    except OSError:  # gone again, or for the next sweep to report
                        continue
                    if transcript:
                        yield self._noted(transcript, cli)

    def _noted(self, transcript: Transcript, cli: CliFolder) -> Transcript:
        """Remembers a transcript for `any_changed` and `_follow`, and returns it."""
        self._recent[transcript.path] = transcript
        if len(self._recent) > 5 * _MOST_RECENT:
            self._keep_recent(_MOST_RECENT)
        if transcript.has_companions:
            self._with_companions[transcript.path] = cli
        return transcript

    def _keep_recent(self, newest: int) -> None:
        self._recent = {one.path: one for one in nlargest(newest, self._recent.values(), attrgetter("modified_at"))}

    def _gone(self, unseen: Collection[str]) -> list[str]:
        """The unseen files that were deleted.

        A root that is missing as a whole may come back, so its bookmarks stay.
        """
        readable = tuple(root.path + os.sep for root in self.status.roots if root.status == "ok")
        return [path for path in unseen if path.startswith(readable) and not os.path.lexists(path)]

    def _readable(self) -> list[CliFolder]:
        present = {root.root for root in self.status.roots if root.files or root.status == "ok"}
        return [cli for cli in self._folders if cli.root in present]

    def _update(
        self, db: Connection, changed: list[Transcript], gone: list[str], progress: Progress
    ) -> list[ReadFailure]:
        """Reads the changed files under the scan lock.

        The lock only saves work, since a call that is read twice is merged. So a stopped holder is passed by.
        """
        lock = self._places.data_dir / "scan.lock"

        def keep_waiting() -> bool:
            self.status = self.status._replace(running=True, done_bytes=0, total_bytes=0)
            return progress(self.status)

        def carry_on(status: ScanStatus) -> bool:
            if turn == "held":
                touch_lock(lock)  # by progress and not by a timer, so that a read that hangs counts as stopped
            return progress(status)

        with lock_in_turn(lock, keep_waiting, keeps_touching=False) as turn:
            if turn == "gave up":
                return []
            self.met_stopped_scan = turn == "holder stopped"
            with transaction(db):  # also finds out, before any worker starts, whether the ledger can be written
                bookmarks.drop_bookmarks(db, gone)
            return self._read_unread(db, changed, carry_on)

    def _read_unread(self, db: Connection, changed: list[Transcript], progress: Progress) -> list[ReadFailure]:
        """Whoever held the lock before may have read some of the files.

        What a newer reader has read is left to it, or two open releases would read everything again in turn.
        """
        versions = {cli.root: cli.source.version for cli in self._folders}
        unread, failures, new_bytes = [], [], 0
        for transcript in changed:
            saved = bookmarks.progress_of(db, transcript.path)
            if not transcript.differs_from(saved.stamp):
                continue
            if saved.version > versions[transcript.root]:
                failures.append(ReadFailure(transcript.root, f"{transcript.path}: {_LEFT_TO_NEWER}"))
            else:
                unread.append(transcript)
                new_bytes += abs(transcript.size - saved.done_bytes)
        return failures + self._read(db, newest_first(unread), new_bytes, progress)

    def _read(self, db: Connection, changed: list[Transcript], new_bytes: int, progress: Progress) -> list[ReadFailure]:
        from adeusage_tui.scan.ingest import Ingest, IngestOptions

        places = self._places
        options = IngestOptions(
            str(places.ledger_file), str(places.log_file), str(places.home), self._keeps_titles, self._user
        )
        if new_bytes < POOL_FROM_BYTES:
            return Ingest(db, options).read(changed, lambda _: progress(self.status))

        from adeusage_tui.scan.pool import read_in_pool

        self.status = self.status._replace(running=True, done_bytes=0, total_bytes=sum(t.size for t in changed))

        def carry_on(done_bytes: int) -> bool:
            self.status = self.status._replace(done_bytes=self.status.done_bytes + done_bytes)
            return progress(self.status)

        failures, left = read_in_pool(changed, options, carry_on)
        # Whatever ended a worker, a full disk for one, is met again here where it can be reported.
        return failures + (Ingest(db, options).read(left, carry_on) if carry_on(0) else [])


def _changed(db: Connection, found: Iterable[Transcript], stamps: bookmarks.Stamps | None = None) -> list[Transcript]:
    """The transcripts that need reading. `stamps` spare a query for each of the others."""
    unmatched: dict[str, Transcript] = {}
    for transcript in found:
        if stamps and stamps.match(transcript.path, transcript.stamp):
            unmatched.pop(transcript.path, None)  # of two CLIs' folders that hold the same file, the later has it
        else:
            unmatched[transcript.path] = transcript
    return [one for one in unmatched.values() if one.differs_from(bookmarks.progress_of(db, one.path).stamp)]


def _with_failures(root: RootStatus, failures: list[ReadFailure]) -> RootStatus:
    own = [
        failure.message for failure in failures if failure.root == root.root and failure.message.startswith(root.path)
    ]
    if not own:
        return root
    return root._replace(status="failed", message=own[0] + (f" (and {len(own) - 1:,} more)" if own[1:] else ""))
