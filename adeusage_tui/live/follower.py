"""Keeps the ledger in step with the transcripts, and says when anything changed."""

import os
import threading
import time
from collections.abc import Callable

from adeusage_tui.live.watcher import Watcher, targets_of
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.workspace import Workspace

_PROGRESS_EVERY_S = 0.25
_CLOCK_JUMP_S = 5
# Between two sweeps: a multiple of the time that one takes, and the least and the most seconds.
_SWEEPS_WITH_EVENTS = (4000, 20, 600)
_SWEEPS_WITHOUT_EVENTS = (30, 2, 60)
_RECENT_FILES = 8
_IDLE_AFTER_S = 30
_IDLE_FOLDERS_EVERY_S = 25  # between two looks for the folder of a CLI that has never run


class CpuBudget:
    """Spaces out updates under steady load, yet lets a lone one through at once."""

    SHARE = 0.12
    _MOST_CREDIT_S, _MOST_DEBT_S = 0.4, 0.1

    def __init__(
        self, wall_s: Callable[[], float] = time.monotonic, cpu_s: Callable[[], float] = time.process_time
    ) -> None:
        self._wall_s, self._cpu_s = wall_s, cpu_s
        self._credit_s = self._MOST_CREDIT_S
        self._last = wall_s(), cpu_s()

    def pause_s(self) -> float:
        wall, cpu = now = self._wall_s(), self._cpu_s()
        credit_s = self._credit_s + self.SHARE * (wall - self._last[0]) - (cpu - self._last[1])
        self._credit_s, self._last = min(max(credit_s, -self._MOST_DEBT_S), self._MOST_CREDIT_S), now
        return max(-self._credit_s / self.SHARE, 0)


class Follower:
    """Scans what has changed. One thread calls `step` whenever `wake` is set, and every few seconds besides.

    A file event is a "hint", which leads to a scan of that file. A "sweep" looks at all files.
    """

    def __init__(self, workspace: Workspace, on_change: Callable[[], None], stop: threading.Event) -> None:
        self.wake = threading.Event()
        self._workspace = workspace
        self._on_change = on_change
        self._stop = stop
        self._lock = threading.Lock()
        self._hints: set[str] = set()
        self._watcher: Watcher | None = None
        self._rewatch = False
        self._events_missed = False
        self._sweep_asked = True
        self._swept_at = self._progress_at = self._folders_seen_at = 0.0
        self._sweep_s = 0.0
        self._clock_offset_s = self._clock_offset()
        self._announced: object = None
        self._announced_at = time.monotonic()
        self._budget = CpuBudget()

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self._announced_at > _IDLE_AFTER_S

    def ask_for_sweep(self) -> None:
        self._sweep_asked = True
        self.wake.set()

    def step(self) -> None:
        workspace = self._workspace
        pause_s = self._budget.pause_s()
        if self._hints and not self._sweep_asked and self._stop.wait(pause_s):
            return
        jumped = abs(self._clock_offset() - self._clock_offset_s) > _CLOCK_JUMP_S  # also after sleep
        self._clock_offset_s = self._clock_offset()
        if self._watcher is None:
            self._sweep()  # figures first; the watch takes a moment to set up
            self._announce()
        if workspace.reload() | self._renew_watch() or jumped or self._sweep_asked or self._sweep_is_due():
            self._sweep()
        elif hints := self._take_hints():
            workspace.scan(hints, self._progress)
        elif workspace.scanner.any_changed(_RECENT_FILES):
            self._sweep()
        if jumped:
            self._announced = None
        self._announce()

    def close(self) -> None:
        if self._watcher:
            self._watcher.stop()

    def _sweep(self) -> None:
        expected = self._take_hints() or self._sweep_asked or "ledger" in self._workspace.warnings
        self._sweep_asked, started = False, time.monotonic()
        self._workspace.scan(None, self._progress)
        self._swept_at = time.monotonic()
        if not self._workspace.scanner.status.changed_files:
            self._sweep_s = self._swept_at - started
        elif not expected and not self._workspace.scanner.status.failed:
            # No event told of this change. Unless one is on its way, this folder sends none.
            self._events_missed = not self.wake.wait(0.2)

    def _sweep_is_due(self) -> bool:
        blind = self._events_missed or (self._watcher and self._watcher.failure) or "ledger" in self._workspace.warnings
        factor, least_s, most_s = _SWEEPS_WITHOUT_EVENTS if blind else _SWEEPS_WITH_EVENTS
        return time.monotonic() - self._swept_at >= min(max(factor * self._sweep_s, least_s), most_s)

    def _renew_watch(self) -> bool:
        """Watches anew if the folders have changed. It returns True then, since a sweep must catch what was missed."""
        if self.is_idle and not self._rewatch and time.monotonic() - self._folders_seen_at < _IDLE_FOLDERS_EVERY_S:
            return False
        folders, self._folders_seen_at = self._workspace.scanner.transcript_folders(), time.monotonic()
        targets = targets_of((top, cli.source.max_depth > 0) for cli, top in folders)
        renew = self._watcher is None or self._watcher.targets != targets or self._rewatch
        if self._watcher is None or renew:
            self.close()
            self._rewatch, self._sweep_asked = False, True
            self._watcher = Watcher(targets, self._hint)
        if self._watcher.failure:
            self._workspace.warnings["watch"] = f"no file events ({self._watcher.failure}), so updates are slower"
        else:
            self._workspace.warnings.pop("watch", None)
        return renew

    def _hint(self, paths: set[str]) -> None:
        with self._lock:
            self._hints |= paths
        # A root that is deleted and made again at once may get the same inode.
        if self._watcher and any(t.path in paths and not os.path.isfile(t.path) for t in self._watcher.targets):
            self._rewatch = True
        self.wake.set()

    def _take_hints(self) -> set[str]:
        with self._lock:
            hints, self._hints = self._hints, set()
        return hints

    def _progress(self, status: ScanStatus) -> bool:
        if status.running and time.monotonic() - self._progress_at >= _PROGRESS_EVERY_S:
            self._progress_at, self._announced = time.monotonic(), None
            self._on_change()
        return not self._stop.is_set()

    def _announce(self) -> None:
        """Calls `on_change` if the ledger, the setup, the scan's status or the warnings differ from last time."""
        workspace = self._workspace
        status = workspace.scanner.status
        state = (workspace.data_version(), workspace.setup, status.roots, status.failed, dict(workspace.warnings))
        if state != self._announced and not self._stop.is_set():
            self._announced, self._announced_at = state, time.monotonic()
            self._on_change()

    def _clock_offset(self) -> float:
        return self._workspace.clock() / 1000 - time.monotonic()
