"""File events. They are only hints: sweeps catch what they miss."""

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from adeusage_tui.core.log import cause_of

# watchfiles looks at its queue every step, and reports at the second look. Looking is most of our idle CPU, so the
# steps lengthen once nothing has been written for a while.
_STEP_MS, _IDLE_STEP_MS, _IDLE_AFTER_MS = 35, 200, 30_000


class Target(NamedTuple):
    path: str
    recursive: bool
    identity: int  # a folder that was deleted and made again is silent until watched anew


def targets_of(folders: Iterable[tuple[Path, bool]]) -> frozenset[Target]:
    """Those of the folders that exist now."""
    found = set()
    for path, recursive in folders:
        try:
            found.add(Target(str(path), recursive, path.stat().st_ino))
        except OSError:
            continue
    return frozenset(found)


class Watcher:
    def __init__(self, targets: frozenset[Target], on_paths: Callable[[set[str]], None]) -> None:
        self.targets = targets
        self.failure: str | None = None
        self._on_paths = on_paths
        self._stop = threading.Event()
        self._threads = []
        for recursive in {target.recursive for target in targets}:
            paths = [target.path for target in targets if target.recursive == recursive]
            ready = threading.Event()
            self._threads.append(threading.Thread(target=self._watch, args=(paths, recursive, ready), daemon=True))
            self._threads[-1].start()
            ready.wait()

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, paths: list[str], recursive: bool, ready: threading.Event) -> None:
        # Some systems report resolved paths, so those are watched, and named back as the scanner knows them.
        names = {os.path.realpath(path): path for path in paths}
        try:
            # Unlike `watchfiles.watch`, this says when the watch is in place, so no change falls in a gap.
            from watchfiles._rust_notify import RustNotify

            with RustNotify(list(names), False, False, 0, recursive, True) as notify:
                ready.set()
                while True:
                    if (changes := notify.watch(0, _STEP_MS, _IDLE_AFTER_MS, self._stop)) == "timeout":
                        changes = notify.watch(0, _IDLE_STEP_MS, 0, self._stop)
                    if isinstance(changes, str):
                        return
                    self._on_paths(
                        {
                            name + path[len(real) :]
                            for _, path in changes
                            for real, name in names.items()
                            if path == real or path.startswith(real + os.sep)
                        }
                    )
        except (OSError, RuntimeError) as error:
            self.failure = cause_of(error) if getattr(error, "strerror", None) else str(error).partition(".")[0]
        finally:
            ready.set()
