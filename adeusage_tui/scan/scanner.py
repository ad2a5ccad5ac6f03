"""Brings the ledger up to date with the transcripts."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from heapq import nlargest
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from adeusage_tui.config.settings import Config
from adeusage_tui.core.clock import Clock
from adeusage_tui.core.locks import file_lock
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.places import Places
from adeusage_tui.ledger import bookmarks
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.scan.discover import RootStatus, Transcript, look_at, newest_first, walk
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.scan.ingest import Ingest, IngestOptions, Problem
from adeusage_tui.sources.kit.source import WholeFormat

POOL_FROM_BYTES = 24 * 2**20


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
        self._places = places
        self._folders = folders
        self._clock = clock
        self._options = IngestOptions(str(places.ledger_file), str(places.log_file), str(places.home), config.titles)
        self._with_companions: dict[str, CliFolder] = {}
        self._recent: dict[str, Transcript] = {}

    def transcript_folders(self) -> list[tuple[CliFolder, Path]]:
        return [(cli, top) for cli in self._folders for top in cli.source.transcript_folders(cli.path, self._places)]

    def scan(self, db: Connection, hints: Collection[str] | None = None, progress: Progress = lambda _: True) -> None:
        """Sweeps all folders, or looks only at the hinted paths."""
        started = time.monotonic()
        problems: list[Problem] = []
        try:
            seen = self._sweep() if hints is None else self._follow(hints)
            stamps = bookmarks.stamps(db, None if hints is None else seen)
            changed = [transcript for path, transcript in seen.items() if stamps.get(path) != transcript.stamp]
            gone = self._gone(stamps.keys() - seen.keys())
            self.status = self.status._replace(changed_files=len(changed))
            if changed or gone:
                with self._lock(progress) as held:
                    if held:
                        problems = self._read(db, changed, progress)
                    if held and gone:
                        with transaction(db):
                            bookmarks.drop_bookmarks(db, gone)
        finally:
            roots = tuple(_with_problems(root, problems) for root in self.status.roots)
            self.status = self.status._replace(
                at=self._clock(),
                duration_ms=round(1000 * (time.monotonic() - started)),
                running=False,
                failed=any(root.status == "failed" for root in roots),
                roots=roots,
            )

    def is_behind(self, db: Connection) -> bool:
        """Whether any transcript has changed since it was read. Opens none of them."""
        stamps = bookmarks.stamps(db)
        return any(stamps.get(path) != transcript.stamp for path, transcript in self._sweep().items())

    def any_changed(self, newest: int) -> bool:
        """A cheap look at the files written last, for mounts that send no events."""
        self._recent = dict(nlargest(newest, self._recent.items(), key=lambda item: item[1].modified_at))
        for path, known in self._recent.items():
            try:
                if os.stat(path).st_size != known.size:
                    return True
            except OSError:
                return True
        return False

    def _sweep(self) -> dict[str, Transcript]:
        seen: dict[str, Transcript] = {}
        roots: list[RootStatus] = []
        entered: dict[str, set[str]] = {}
        self._with_companions, self._recent = {}, {}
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
            found, problems = walk(
                str(top), cli.root, source, source.max_depth, entered.setdefault(source.provider, set())
            )
            self._note(found, cli, seen)
            roots.append(_with_problems(status._replace(files=len(found)), [Problem(cli.root, p) for p in problems]))
        self.status = self.status._replace(files=len(seen), roots=tuple(roots))
        return seen

    def _follow(self, hints: Collection[str]) -> dict[str, Transcript]:
        """A new folder may have been filled before it was watched, and any other path may be a companion."""
        seen: dict[str, Transcript] = {}
        for cli, top in self.transcript_folders():
            source, prefix = cli.source, f"{top}{os.sep}"
            paths = {hint for hint in hints if hint.startswith(prefix) or hint == str(top)}
            if paths:
                paths.update(path for path, owner in self._with_companions.items() if owner is cli)
            for path in paths:
                depth = source.max_depth - path.count(os.sep, len(prefix))
                if depth > 0 and os.path.isdir(path):
                    self._note(walk(path, cli.root, source, depth - 1, set())[0], cli, seen)
                elif depth >= 0 and (format := source.format_of(path)):
                    try:
                        transcript = look_at(path, cli.root, source, format)
                    except OSError:  # gone again, or for the next sweep to report
                        continue
                    self._note([transcript] if transcript else [], cli, seen)
        return seen

    def _note(self, found: list[Transcript], cli: CliFolder, seen: dict[str, Transcript]) -> None:
        for transcript in found:
            seen[transcript.path] = self._recent[transcript.path] = transcript
            format = cli.source.format_of(transcript.path)
            if isinstance(format, WholeFormat) and format.companions and any(format.companions(Path(transcript.path))):
                self._with_companions[transcript.path] = cli

    def _gone(self, unseen: Collection[str]) -> list[str]:
        """A root that is missing as a whole may come back, so its offsets are kept."""
        readable = tuple(root.path + os.sep for root in self.status.roots if root.status == "ok")
        return [path for path in unseen if path.startswith(readable) and not os.path.lexists(path)]

    @contextmanager
    def _lock(self, progress: Progress) -> Iterator[bool]:
        while True:
            with file_lock(self._places.data_dir / "scan.lock", wait_s=0.2) as held:
                if held:
                    yield True
                    return
            self.status = self.status._replace(running=True, done_bytes=0, total_bytes=0)
            if not progress(self.status):
                yield False
                return

    def _read(self, db: Connection, changed: list[Transcript], progress: Progress) -> list[Problem]:
        """Newest first. Whoever held the lock before may have read some of them."""
        saved = bookmarks.progress_of(db, [transcript.path for transcript in changed])
        changed = [transcript for transcript in changed if saved.get(transcript.path, ("", 0))[0] != transcript.stamp]
        changed = newest_first(changed)
        new_bytes = sum(abs(t.size - saved.get(t.path, ("", 0))[1]) for t in changed)
        if new_bytes < POOL_FROM_BYTES:
            return Ingest(db, self._options).read(changed, lambda _: progress(self.status))

        from adeusage_tui.scan.pool import read_in_pool

        self.status = self.status._replace(running=True, done_bytes=0, total_bytes=sum(t.size for t in changed))

        def carry_on(done_bytes: int) -> bool:
            self.status = self.status._replace(done_bytes=self.status.done_bytes + done_bytes)
            return progress(self.status)

        problems, left = read_in_pool(changed, self._options, carry_on)
        # Whatever ended a worker, a full disk for one, is met again here where it can be reported.
        return problems + (Ingest(db, self._options).read(left, carry_on) if carry_on(0) else [])


def _with_problems(root: RootStatus, problems: list[Problem]) -> RootStatus:
    own = [
        problem.message for problem in problems if problem.root == root.root and problem.message.startswith(root.path)
    ]
    if not own:
        return root
    return root._replace(status="failed", message=own[0] + (f" (and {len(own) - 1:,} more)" if own[1:] else ""))
