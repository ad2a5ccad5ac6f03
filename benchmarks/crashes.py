"""Kills adeusage with SIGKILL at seeded moments, and checks that nothing is lost or doubled.

python -m benchmarks.crashes [--kills 200] [--seed 1] [--only migration]
"""

import argparse
import json
import operator
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import psutil

from adeusage_tui.core.places import Places
from adeusage_tui.ledger.backups import backups
from adeusage_tui.ledger.schema import STEPS
from benchmarks.history import History

WORKS = ("scan", "import", "migration")
ADEUSAGE = (sys.executable, "-m", "adeusage_tui")
_MIGRATE = """
import sys
from pathlib import Path
import adeusage_tui.ledger.upgrade
from adeusage_tui.ledger.connection import open_ledger
print(flush=True)  # the kill is timed from here, since starting takes longer than upgrading
open_ledger(Path(sys.argv[1])).close()
"""


class Trial:
    def __init__(self, folder: Path, calls: int) -> None:
        self._folder = folder
        self._source = folder / "source"
        truth = [call for made in History().write(self._source, calls, 30, 1_798_000_000_000) for call in made]
        self._expected = len(truth), sum(sum(call[-4:]) for call in truth)
        self._run(self._source, *ADEUSAGE, "export", str(folder / "export"))
        _copy_as_format_1(Places.under(self._source).ledger_file, folder / "format-1")
        self._spans_s: dict[str, float] = {}

    def kill_during(self, work: str, share: float) -> tuple[bool, bool]:
        """Whether the process was still running when killed, and whether all was well afterwards."""
        if work not in self._spans_s:
            home, command = self._prepare(work)
            with _started(work, home, command):
                started = time.monotonic()
            self._spans_s[work] = time.monotonic() - started
        home, command = self._prepare(work)
        with _started(work, home, command) as process:
            time.sleep(share * self._spans_s[work])
            hit = process.poll() is None
            with suppress(psutil.NoSuchProcess):
                for victim in (process, *process.children()):
                    victim.kill()
        # An import commits in batches: it may be left part done, but readable and never over the truth.
        if work == "import" and any(map(operator.gt, self._totals(home), self._expected)):
            return hit, False
        self._run(home, *command)
        ledger = Places.under(home).ledger_file
        if work == "migration":
            kept = backups(ledger)
            return hit, bool(kept) and all(map(self._is_whole, [ledger, *kept])) and self._totals(
                home
            ) == self._expected
        return hit, self._is_whole(ledger)

    def _is_whole(self, ledger: Path) -> bool:
        with closing(sqlite3.connect(ledger)) as db:
            sound = db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            query = "SELECT sum(calls), sum(input + cache_read + cache_write + output) FROM calls"
            return bool(sound and db.execute(query).fetchone() == self._expected)

    def _prepare(self, work: str) -> tuple[Path, tuple[str, ...]]:
        home = self._folder / "home"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        if work == "scan":
            for name in (".claude", ".codex"):
                shutil.copytree(self._source / name, home / name, copy_function=os.link)
            return home, (*ADEUSAGE, "summary", "--json")
        if work == "import":
            return home, (*ADEUSAGE, "import", str(self._folder / "export"))
        Places.under(home).data_dir.mkdir(parents=True)
        shutil.copy(self._folder / "format-1", Places.under(home).ledger_file)
        return home, (sys.executable, "-c", _MIGRATE, str(Places.under(home).ledger_file))

    def _totals(self, home: Path) -> tuple[int, int]:
        models = json.loads(self._run(home, *ADEUSAGE, "summary", "--period", "all", "--json"))["models"]
        totals = sum((Counter(model["totals"]) for model in models), Counter())
        return totals["calls"], sum(totals[kind] for kind in ("input", "cacheRead", "cacheWrite", "output"))

    def _run(self, home: Path, *command: str) -> bytes:
        return subprocess.run(command, env=_environment(home), capture_output=True, check=True).stdout


def _started(work: str, home: Path, command: tuple[str, ...]) -> psutil.Popen:
    output = subprocess.PIPE if work == "migration" else subprocess.DEVNULL
    process = psutil.Popen(command, env=_environment(home), stdout=output)
    if process.stdout:
        process.stdout.readline()
    return process


def _copy_as_format_1(ledger: Path, copy: Path) -> None:
    with closing(sqlite3.connect(copy, isolation_level=None)) as db:
        db.execute("PRAGMA page_size = 16384")
        db.execute("PRAGMA journal_mode = WAL")
        STEPS[0](db)
        db.execute("PRAGMA user_version = 1")
        db.execute("ATTACH ? AS current", (str(ledger),))
        for table in ("machines", "accounts", "roots", "folders", "origins", "kinds", "calls", "tasks", "changes"):
            names = [name for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})")]
            renamed = {"kinds": "call_types", "kind": "call_type" if table == "calls" else "kind"}
            columns = ", ".join(renamed.get(name, name) for name in names)
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM current.{renamed.get(table, table)}")


def _environment(home: Path) -> dict[str, str]:
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "PYTHONPATH") if name in os.environ}
    return {**needed, **Places.under(home).env, "ADEUSAGE_HOME": str(home), "ADEUSAGE_OFFLINE": "1", "TZ": "UTC"}


def crash(folder: Path, kills: int, seed: int, calls: int, works: Sequence[str] = WORKS) -> list[str]:
    """Goes on until `kills` have met a running process, and returns those that did harm."""
    trial, moments, harmful, hits = Trial(folder, calls), random.Random(seed), [], 0
    while hits < kills:
        work, share = works[hits % len(works)], moments.random()
        share = share if work == "migration" else 0.25 + 0.75 * share  # the others spend a quarter on starting
        hit, well = trial.kill_during(work, share)
        hits += hit
        if not well:
            harmful.append(f"{work} at {share:.0%}")
    return harmful


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=WORKS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        faults = crash(
            Path(scratch), arguments.kills, arguments.seed, 20_000, [arguments.only] if arguments.only else WORKS
        )
    print(f"{arguments.kills} kills, {len(faults)} harmful", *faults, sep="\n")
    sys.exit(bool(faults))
