"""A lock between processes that the system releases when its holder dies.

A holder that is only stopped, as by Ctrl-Z, keeps it. So a holder keeps touching the file, and others can tell.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

_TOUCH_EVERY_S = 0.5
_STOPPED_AFTER_S = 5
_LEAST_WATCH_S = 1.5  # after the machine has slept, a running holder's last touch is old too

Turn = Literal["held", "holder stopped", "gave up"]


@contextmanager
def file_lock(path: Path, wait_s: float = 0, *, keeps_touching: bool = True) -> Iterator[bool]:
    """Yields whether the lock was had. SQLite does the locking: it is loaded anyway, and works on every system."""
    with closing(sqlite3.connect(path, timeout=wait_s, isolation_level=None)) as db, ExitStack() as stack:
        try:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("BEGIN EXCLUSIVE")
            held = True
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            held = False
        if held:
            touch_lock(path)
        if held and keeps_touching:
            released = threading.Event()
            stack.callback(released.set)
            threading.Thread(target=_touch_until, args=(path, released), daemon=True).start()
        yield held


@contextmanager
def lock_in_turn(
    path: Path, keep_waiting: Callable[[], bool] = lambda: True, *, keeps_touching: bool = True
) -> Iterator[Turn]:
    """Waits for the lock as long as its holder is at work, and yields how the wait ended."""
    started = time.monotonic()
    while True:
        with file_lock(path, wait_s=0.2, keeps_touching=keeps_touching) as held:
            if held:
                yield "held"
                return
        if not keep_waiting():
            yield "gave up"
            return
        if time.monotonic() - started > _LEAST_WATCH_S and abs(time.time() - path.stat().st_mtime) > _STOPPED_AFTER_S:
            yield "holder stopped"
            return


def touch_lock(path: Path) -> None:
    """Shows that the holder is at work. It must not open the file: closing that would release the lock."""
    with suppress(OSError):
        os.utime(path)


def _touch_until(path: Path, released: threading.Event) -> None:
    while not released.wait(_TOUCH_EVERY_S):
        touch_lock(path)
