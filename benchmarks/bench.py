"""A generated home, and ways to time and weigh a command in it."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.history import DAY_MS, History

ADEUSAGE = str(Path(sys.executable).with_name("adeusage"))
MB = 2**20
_SHARDS = 8  # a history is written by several processes, each with a seed of its own


class Row(NamedTuple):
    work: str
    ours: float
    other: float
    against: str
    unit: str = "s"

    def __str__(self) -> str:
        def shown(value: float) -> str:
            if self.unit == "s":
                return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.0f} ms"
            return f"{value:.3g} {self.unit}" if value < 100 else f"{value:,.0f} {self.unit}"

        ratio = self.ours / self.other
        places = 3 if ratio < 0.2 else 2
        return f"| {self.work} | {shown(self.ours)} | {self.against}: {shown(self.other)} | {ratio:.{places}f}× |"


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # each process's own peak of resident memory, summed


class Home:
    """Its zone is one where it is now afternoon, so that today has calls."""

    def __init__(self, path: Path) -> None:
        self.path = path
        (path / "bin").mkdir(parents=True, exist_ok=True)
        zone = f"Etc/GMT{(datetime.now(UTC).hour - 16 + 12) % 24 - 12:+}"
        self.env = {
            "HOME": str(path),
            "ADEUSAGE_HOME": str(path),
            "PATH": str(path / "bin"),
            "TZ": zone,
            "LANG": "C.UTF-8",
            "ADEUSAGE_OFFLINE": "1",
        }

    def fill(self, calls: int, days: int, text_scale: float = 1, days_ago: int = 0) -> list[int]:
        """Adds a history that ends `days_ago`. Returns its true input, cache read, cache write and output tokens."""
        end = int(time.time() - 3600) * 1000 - days_ago * DAY_MS
        write = partial(_write_shard, self.path, calls // _SHARDS, days, end, text_scale)
        with ProcessPoolExecutor() as pool:
            shards = list(pool.map(write, (f"{days_ago}/{number}" for number in range(_SHARDS))))
        os.sync()  # or the system writes these files out while something is timed
        return [sum(kind) for kind in zip(*shards, strict=True)]

    def load_into_memory(self) -> None:
        """Reads every transcript, since some virtual machines empty the page cache within minutes."""
        for folder in (".claude", ".codex"):
            for path in (self.path / folder).rglob("*.jsonl"):
                path.read_bytes()

    def drop_ledger(self) -> None:
        shutil.rmtree(self.path / ".local/share/adeusage", ignore_errors=True)

    def timed(self, *command: str, input: bytes = b"") -> tuple[float, bytes]:
        started = time.perf_counter()
        output = subprocess.run(command, env=self.env, input=input, capture_output=True, check=True).stdout
        return time.perf_counter() - started, output

    def summary(self, period: str) -> dict[str, Any]:
        return json.loads(self.timed(ADEUSAGE, "summary", "--period", period, "--json")[1])

    def peak_mb(self, *command: str) -> float:
        return self.cost(*command).peak_mb

    def cost(self, *command: str) -> Cost:
        """Watching the memory slows the run a little, so compare this time only with others of its kind."""
        started, peaks = time.perf_counter(), {}
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

        def watch() -> None:
            members = [process.pid]
            for look in count():
                if process.returncode is not None:
                    return
                if look % 20 == 0:
                    with suppress(psutil.Error):
                        members[1:] = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
                for member in members:
                    with suppress(OSError, IndexError):
                        status = Path(f"/proc/{member}/status").read_text()
                        peaks[member] = int(status.split("VmHWM:")[1].split()[0]) / 1024
                time.sleep(0.01)

        (watcher := threading.Thread(target=watch)).start()
        errors = process.communicate()[1]
        seconds = time.perf_counter() - started
        watcher.join()
        assert process.returncode == os.EX_OK, errors
        return Cost(seconds, sum(peaks.values()))


def _write_shard(home: Path, calls: int, days: int, end: int, text_scale: float, seed: str) -> list[int]:
    totals = [0] * 4
    for session in History(seed, text_scale).write(home, calls, days, end):
        totals = [total + sum(call[5 + kind] for call in session) for kind, total in enumerate(totals)]
    return totals
