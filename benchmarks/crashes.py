"""Kills adeusage with SIGKILL at seeded moments, and checks that nothing is lost or doubled.

python -m benchmarks.crashes [--kills 200] [--seed 1]
"""

import argparse
import json
import operator
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

from adeusage_tui.core.places import Places
from benchmarks.history import History

ADEUSAGE = (sys.executable, "-m", "adeusage_tui")
# No second format is released yet, so the migration under test is a made-up one that rewrites every call.
_MIGRATE = """
import sys
from pathlib import Path
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.schema import MIGRATIONS
rewrite = "CREATE TABLE old AS SELECT * FROM calls;\\nDELETE FROM calls;\\n"
rewrite += "INSERT INTO calls SELECT * FROM old;\\nDROP TABLE old;\\n"
open_ledger(Path(sys.argv[1]), migrations=(*MIGRATIONS, rewrite * 5)).close()
"""


class Trial:
    def __init__(self, folder: Path, calls: int) -> None:
        self._folder = folder
        self._source = folder / "source"
        truth = [call for made in History().write(self._source, calls, 30, 1_798_000_000_000) for call in made]
        self._expected = len(truth), sum(sum(call[-4:]) for call in truth)
        self._run(self._source, *ADEUSAGE, "export", str(folder / "export"))
        self._spans_s: dict[str, float] = {}

    def kill_during(self, work: str, share: float) -> tuple[bool, bool]:
        """Whether the process was still running when killed, and whether all was well afterwards."""
        if work not in self._spans_s:
            home, command = self._prepare(work)
            started = time.monotonic()
            self._run(home, *command)
            self._spans_s[work] = time.monotonic() - started
        home, command = self._prepare(work)
        with psutil.Popen(command, env=_environment(home), stdout=subprocess.DEVNULL) as process:
            time.sleep(share * self._spans_s[work])
            hit = process.poll() is None
            with suppress(psutil.NoSuchProcess):
                for victim in (process, *process.children()):
                    victim.kill()
        # An import commits in batches: it may be left part done, but readable and never over the truth.
        if work == "import" and any(map(operator.gt, self._totals(home), self._expected)):
            return hit, False
        self._run(home, *command)
        with closing(sqlite3.connect(Places.under(home).ledger_file)) as db:
            sound = db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            query = "SELECT sum(calls), sum(input + cache_read + cache_write + output) FROM calls"
            return hit, sound and db.execute(query).fetchone() == self._expected

    def _prepare(self, work: str) -> tuple[Path, tuple[str, ...]]:
        home = self._folder / "home"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        if work == "scan":
            for name in (".claude", ".codex"):
                (home / name).symlink_to(self._source / name)
            return home, (*ADEUSAGE, "summary", "--json")
        if work == "import":
            return home, (*ADEUSAGE, "import", str(self._folder / "export"))
        shutil.copytree(self._source / ".local", home / ".local")
        return home, (sys.executable, "-c", _MIGRATE, str(Places.under(home).ledger_file))

    def _totals(self, home: Path) -> tuple[int, int]:
        models = json.loads(self._run(home, *ADEUSAGE, "summary", "--period", "all", "--json"))["models"]
        totals = sum((Counter(model["totals"]) for model in models), Counter())
        return totals["calls"], sum(totals[kind] for kind in ("input", "cacheRead", "cacheWrite", "output"))

    def _run(self, home: Path, *command: str) -> bytes:
        return subprocess.run(command, env=_environment(home), capture_output=True, check=True).stdout


def _environment(home: Path) -> dict[str, str]:
    return {**Places.under(home).env, "ADEUSAGE_OFFLINE": "1", "TZ": "UTC"}


def crash(folder: Path, kills: int, seed: int, calls: int) -> list[str]:
    """Goes on until `kills` have met a running process, and returns those that did harm."""
    trial, moments, harmful, hits = Trial(folder, calls), random.Random(seed), [], 0
    while hits < kills:
        work, share = ("scan", "import", "migration")[hits % 3], moments.uniform(0.25, 1)
        hit, well = trial.kill_during(work, share)
        hits += hit
        if not well:
            harmful.append(f"{work} at {share:.0%}")
    return harmful


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        faults = crash(Path(scratch), arguments.kills, arguments.seed, calls=20_000)
    print(f"{arguments.kills} kills, {len(faults)} harmful", *faults, sep="\n")
    sys.exit(bool(faults))
