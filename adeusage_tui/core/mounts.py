"""Looking at folders that may lie on a hung mount, where a call never returns and cannot be interrupted."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

NO_ANSWER = "it does not answer, as on a hung mount"
WAIT_S = 3.0

_hung: dict[Path, threading.Thread] = {}  # a folder is not tried again until its last try has returned


def look_at_each(folders: Iterable[Path], look: Callable[[Path], T]) -> dict[Path, T]:
    """What `look` gives for each folder that answers in time. `look` must be quick and catch its own errors."""
    found: dict[Path, T] = {}
    waiting = [folder for folder in folders if not is_hung(folder)]

    def look_through(some: list[Path]) -> None:
        for folder in some:
            found[folder] = look(folder)

    def started(some: list[Path]) -> threading.Thread:
        thread = threading.Thread(target=look_through, args=(some,), name="mounts", daemon=True)
        thread.start()
        return thread

    # One thread nearly always does. If not, each folder gets its own, so that a hung one hides no other.
    started(waiting).join(WAIT_S / 6)
    threads = {folder: started([folder]) for folder in waiting if folder not in found}
    deadline = time.monotonic() + WAIT_S
    for folder, thread in threads.items():
        thread.join(max(deadline - time.monotonic(), 0))
        if thread.is_alive():
            _hung[folder] = thread
    return found.copy()


def is_hung(folder: Path) -> bool:
    """Whether an earlier look at it has still not returned. This itself touches nothing."""
    return folder in _hung and _hung[folder].is_alive()


def is_same_folder(one: Path, other: Path) -> bool:
    """Whether two paths lead to one place. One that does not answer is only itself."""
    if one == other:
        return True
    real = look_at_each([one, other], os.path.realpath)
    return Path(real.get(one, one)) == Path(real.get(other, other))


def answers(folder: Path) -> bool:
    """Whether the system says in time if the folder is there."""
    return bool(look_at_each([folder], os.path.exists))
