"""File events. They are only hints: sweeps catch what they miss."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from adeusage_tui.core.log import cause_of
from adeusage_tui.core.mounts import look_at_each

# watchfiles looks at its queue once a step. Waking for that is much of our idle CPU, so the steps lengthen once
# nothing has been written for a while.
_STEP_S, _IDLE_STEP_S, _IDLE_AFTER_S = 0.035, 0.35, 30


class Target(NamedTuple):
    path: str
    recursive: bool
    identity: int  # a folder that was deleted and made again is silent until watched anew


def targets_of(folders: Iterable[tuple[Path, bool]]) -> frozenset[Target]:
    """The folders that exist now, as targets to watch."""
    folders = list(folders)
    identities = look_at_each({path for path, _ in folders}, _identity_of)
    return frozenset(
        Target(str(path), recursive, identity)
        for path, recursive in folders
        if (identity := identities.get(path)) is not None
    )


def _identity_of(folder: Path) -> int | None:
    try:
        return folder.stat().st_ino
    except OSError:
        return None


class _Pacer:
    """The stop event that watchfiles asks before each look. Its own step is fixed, so ours is waited out here.

    A look that finds nothing ends the round. One that finds changes is followed by another, which need not wait.
    """

    def __init__(self, stop: threading.Event) -> None:
        self.watching = threading.Event()  # it is first asked once the watch is in place
        self._changed_at = time.monotonic()
        self._has_waited = False
        self._stop = stop

    def is_set(self) -> bool:
        if not self.watching.is_set():
            self.watching.set()
        if not self._has_waited:
            self._has_waited = True
            time.sleep(_IDLE_STEP_S if time.monotonic() - self._changed_at > _IDLE_AFTER_S else _STEP_S)
        return self._stop.is_set()

    def end_round(self, *, found_changes: bool) -> None:
        self._has_waited = False
        if found_changes:
            self._changed_at = time.monotonic()


class Watcher:
    def __init__(self, targets: frozenset[Target], on_paths: Callable[[set[str]], None]) -> None:
        self.targets = targets
        self.failure: str | None = None
        self._on_paths = on_paths
        self._stop = threading.Event()
        self._threads = []
        for recursive in {target.recursive for target in targets}:
            paths = [target.path for target in targets if target.recursive == recursive]
            pacer = _Pacer(self._stop)
            self._threads.append(threading.Thread(target=self._watch, args=(paths, recursive, pacer), daemon=True))
            self._threads[-1].start()
            pacer.watching.wait()  # so that no change falls between the next sweep and the watch

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, paths: list[str], recursive: bool, pacer: _Pacer) -> None:
        # Some systems report resolved paths, so those are watched, and named back as the scanner knows them.
        names = {os.path.realpath(path): path for path in paths}
        try:
            from watchfiles import watch

            for changes in watch(
                *names,
                watch_filter=None,
                debounce=0,
                step=0,
                stop_event=pacer,
                rust_timeout=1,
                yield_on_timeout=True,
                debug=False,
                force_polling=False,
                recursive=recursive,
                ignore_permission_denied=True,
            ):
                pacer.end_round(found_changes=bool(changes))
                if not changes:
                    continue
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
            pacer.watching.set()
