"""A generated home, and ways to time and weigh a command in it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.history import History

ADEUSAGE = str(Path(sys.executable).with_name("adeusage"))
MB = 2**20


class Row(NamedTuple):
    work: str
    ours: float
    other: float
    against: str
    target: float | None  # the highest ratio wanted
    unit: str = "s"

    def __str__(self) -> str:
        def shown(value: float) -> str:
            if self.unit == "s":
                return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.0f} ms"
            return f"{value:.3g} {self.unit}" if value < 100 else f"{value:,.0f} {self.unit}"

        ratio = self.ours / self.other
        target = "" if self.target is None else f"{self.target:g}× {'met' if ratio <= self.target else '**missed**'}"
        return f"| {self.work} | {shown(self.ours)} | {self.against}: {shown(self.other)} | {ratio:.2f}× | {target} |"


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

    def fill(self, calls: int, days: int, text_scale: float = 1) -> list[int]:
        """Returns the true input, cache read, cache write and output tokens."""
        totals = [0] * 4
        for session in History(text_scale=text_scale).write(self.path, calls, days, int(time.time() - 3600) * 1000):
            totals = [total + sum(call[5 + kind] for call in session) for kind, total in enumerate(totals)]
        return totals

    def drop_ledger(self) -> None:
        shutil.rmtree(self.path / ".local/share/adeusage", ignore_errors=True)

    def timed(self, *command: str, input: bytes = b"") -> tuple[float, bytes]:
        started = time.perf_counter()
        output = subprocess.run(command, env=self.env, input=input, capture_output=True, check=True).stdout
        return time.perf_counter() - started, output

    def summary(self, period: str) -> dict[str, Any]:
        return json.loads(self.timed(ADEUSAGE, "summary", "--period", period, "--json")[1])

    def peak_mb(self, *command: str) -> float:
        """Each process's own peak of resident memory, summed. Watching slows the run, so it is not timed."""
        process, peaks = psutil.Popen(command, env=self.env, stdout=subprocess.DEVNULL), {}
        while process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                for member in (process, *process.children(recursive=True)):
                    status = Path(f"/proc/{member.pid}/status").read_text()
                    peaks[member.pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.01)
        assert process.returncode == os.EX_OK
        return sum(peaks.values())
