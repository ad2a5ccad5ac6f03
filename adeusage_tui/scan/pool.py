"""Spreads a large scan over worker processes.

They are plain subprocesses: multiprocessing would import the caller's main script again, and cannot start
while Textual holds standard error.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress

from adeusage_tui.scan.discover import ReadFailure, Transcript
from adeusage_tui.scan.ingest import IngestOptions

MAX_WORKERS = 8  # beyond this they only wait for the ledger's one writer
_FIRST_BATCH_BYTES = 4 * 2**20
_BATCH_BYTES = 80 * 2**20
_LAST_BATCH_BYTES = 16 * 2**20  # by then a commit takes as long as reading several megabytes
_COST_OF_A_FILE_BYTES = 50_000


def batches(transcripts: list[Transcript], workers: int) -> deque[list[Transcript]]:
    """Divides the files.

    Batches are small at first, so that today shows soon, and last, so that workers end together.
    """
    left = sum(transcript.size + _COST_OF_A_FILE_BYTES for transcript in transcripts)
    cut: deque[list[Transcript]] = deque()
    room = done = 0
    for transcript in transcripts:
        if room <= 0:
            cut.append([])
            largest = max(_BATCH_BYTES, done // 8)  # each batch ends in a commit, which a large ledger makes slow
            share = max(_LAST_BATCH_BYTES, (left - done) // (2 * workers))
            room = max(_FIRST_BATCH_BYTES, min(largest, done, share))
        cut[-1].append(transcript)
        room -= transcript.size + _COST_OF_A_FILE_BYTES
        done += transcript.size + _COST_OF_A_FILE_BYTES
    return cut


def read_in_pool(
    transcripts: list[Transcript], options: IngestOptions, carry_on: Callable[[int], bool]
) -> tuple[list[ReadFailure], list[Transcript]]:
    """Reads files in workers.

    Returns the failures, and the files left because a worker died or the scan was stopped.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, MAX_WORKERS, len(transcripts))
    waiting = batches(transcripts, workers)
    failures: list[ReadFailure] = []
    dropped: list[Transcript] = []

    def drive(worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin and worker.stdout
        batch: list[Transcript] = []
        try:
            pickle.dump(options, worker.stdin)
            while batch := _next(waiting):
                pickle.dump(batch, worker.stdin)
                worker.stdin.flush()
                while isinstance(answer := pickle.load(worker.stdout), int):
                    carry_on(answer)
                failures.extend(answer)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):  # ValueError: its pipes were closed
            dropped.extend(batch)

    with ExitStack() as stack:
        threads = []
        for _ in range(workers):
            worker = _start_worker()
            threads.append(threading.Thread(target=drive, args=(worker,), daemon=True))
            stack.callback(_end, worker, threads[-1])
            threads[-1].start()
        for thread in threads:
            while thread.is_alive() and carry_on(0):
                thread.join(0.1)
    return failures, dropped + [transcript for batch in waiting for transcript in batch]


def _next(waiting: deque[list[Transcript]]) -> list[Transcript]:
    try:
        return waiting.popleft()
    except IndexError:
        return []


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "adeusage_tui.scan.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _end(worker: subprocess.Popen[bytes], driver: threading.Thread) -> None:
    worker.kill()  # what it has not committed is read again
    if driver.is_alive():  # Ctrl-C can come before it has started
        driver.join()
    with suppress(OSError), worker:
        pass
