"""A process of a large scan. It reads batches from standard input and ends when that closes."""

import gc
import os
import pickle
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.scan.ingest import Ingest

_REPORT_EVERY_S = 0.1
_HEARTBEAT_S = 0.5


def _send(message: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))  # one write, since two threads send
    sys.stdout.buffer.flush()


def _die_with_parent() -> None:
    """A killed parent shows as a broken pipe, even while this process waits for a lock or skips a huge line."""
    with suppress(OSError):
        while True:
            _send(0)
            time.sleep(_HEARTBEAT_S)
    os._exit(1)


def serve() -> None:
    """Answers a batch with counts of bytes done, then its list of failures."""
    options = pickle.load(sys.stdin.buffer)
    unreported_bytes, reported_at = 0, 0.0

    def report(done_bytes: int) -> bool:
        nonlocal unreported_bytes, reported_at
        unreported_bytes += done_bytes
        if time.monotonic() - reported_at > _REPORT_EVERY_S:
            _send(unreported_bytes)
            unreported_bytes, reported_at = 0, time.monotonic()
        return True

    with closing(open_ledger(Path(options.ledger_file))) as db:
        db.execute("PRAGMA cache_size = -16000")
        # Each commit rewrites much of the index of keys, so copy that into the ledger once for several commits.
        db.execute("PRAGMA wal_autocheckpoint = 10000")
        ingest = Ingest(db, options)
        while True:
            _send(ingest.read(pickle.load(sys.stdin.buffer), report))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(EOFError, BrokenPipeError):
        serve()
