"""Our commands against ccusage, tokscale and a bare Python."""

import json
import shutil
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

from benchmarks.bench import ADEUSAGE, Home, Row

PACKAGES = ("@ccusage/ccusage-linux-x64@20.0.24", "@tokscale/cli-linux-x64-gnu@4.17.0")
ALL_TIME = (ADEUSAGE, "summary", "--period", "all", "--json")
SUMMARY_FORMATS = ("", "--json", "--csv", "--markdown", "--json --resolution hour", "--by project,hour")
_NO_NETWORK = (shutil.which("unshare") or "unshare", "-rn")
_TOKSCALE_CACHES = (".config/tokscale", ".cache/tokscale")


def fetch_peers(folder: Path) -> Path:
    """Returns the folder of their binaries."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "package/bin/tokscale").exists():
        for name in subprocess.check_output(["npm", "pack", "--silent", *PACKAGES], cwd=folder, text=True).split():
            with tarfile.open(folder / name) as archive:
                archive.extractall(folder, filter="data")
    for binary in (folder / "package/bin").iterdir():
        binary.chmod(0o755)
    return folder / "package/bin"


def against_peers(home: Home, peers: Path, truth: list[int], runs: int) -> Iterator[Row]:
    month = (ADEUSAGE, "summary", "--period", "30d", "--json")
    today = datetime.now(ZoneInfo(home.env["TZ"])).date()
    same_days = ("--since", str(today - timedelta(days=29)), "--until", str(today))
    ccusage = (str(peers / "ccusage"), "daily", "--json", "--offline")
    commands = {
        "first scan": ALL_TIME,
        "ccusage": ccusage,
        "tokscale's first run": _tokscale(peers),
        "month": month,
        "tokscale warm": _tokscale(peers),
        "ccusage, same 30 days": (*ccusage, *same_days),
        "tokscale warm, same 30 days": (*_tokscale(peers), *same_days),
    }
    times = defaultdict(list)
    for _ in range(runs):
        home.drop_ledger()
        for cache in _TOKSCALE_CACHES:
            shutil.rmtree(home.path / cache, ignore_errors=True)
        home.load_into_memory()
        counted = {}
        for name, command in commands.items():
            seconds, output = home.timed(*_NO_NETWORK, *command)
            times[name].append(seconds)
            counted[name] = _tokens(command[0], json.loads(output))
        assert counted["first scan"] == counted["ccusage"] == counted["tokscale warm"] == truth, (counted, truth)
    for name in ("ccusage, same 30 days", "tokscale warm, same 30 days"):
        if counted[name] != counted["month"]:
            print(f"{name} counts {counted[name]}, and adeusage {counted['month']}", file=sys.stderr)

    def rows(work: str, ours: str, others: list[str]) -> Iterator[Row]:
        for other in others:
            yield Row(work if other == others[0] else "The same", median(times[ours]), median(times[other]), other)

    yield from rows("First scan and all-time summary", "first scan", ["ccusage", "tokscale's first run"])
    home.drop_ledger()
    our_mb, their_mb = (home.peak_mb(*_NO_NETWORK, *command) for command in (ALL_TIME, ccusage))
    yield Row("Its peak memory, all processes", our_mb, their_mb, "ccusage", "MB")
    others = ["ccusage", "tokscale warm", "ccusage, same 30 days", "tokscale warm, same 30 days"]
    yield from rows("30-day summary, nothing new", "month", others)


def real_transcripts(folder: Path, real_home: Path, peers: Path, runs: int) -> Iterator[Row]:
    """In a home of our own that links to the CLIs' folders, so that nothing is written to the real one."""
    home, ours, theirs = Home(folder / "real"), [], []
    for name in (".claude", ".codex", ".pi"):
        if (real_home / name).exists():
            (home.path / name).symlink_to((real_home / name).resolve())
    for _ in range(1 + 3 * runs):  # the first round fills the ledger and tokscale's cache
        ours.append(home.timed(*_NO_NETWORK, *ALL_TIME)[0])
        theirs.append(home.timed(*_NO_NETWORK, *_tokscale(peers))[0])
    work = f"All-time summary of {home.summary('all')['total']['totals']['calls']:,} real calls, nothing new"
    yield Row(work, median(ours[1:]), median(theirs[1:]), "tokscale warm")


def status_lines(home: Home, runs: int) -> Iterator[Row]:
    times = defaultdict(list)
    for run in range(10 * runs):
        window = {"used_percentage": run, "resets_at": int(time.time()) + 9000}
        report = json.dumps({"cost": {"total_cost_usd": run}, "rate_limits": {"five_hour": window}}).encode()
        times["bare"].append(home.timed(sys.executable, "-c", "pass")[0])
        for name in ("statusline", "status"):
            times[name].append(home.timed(ADEUSAGE, name, input=report)[0])
    for name in ("statusline", "status"):
        yield Row(f"`adeusage {name}`", median(times[name]), median(times["bare"]), "`python -c pass`")


def _tokscale(peers: Path) -> tuple[str, ...]:
    return str(peers / "tokscale"), "models", "--json", "--no-spinner"


def _tokens(program: str, output: dict) -> list[int]:
    """The input, cache read, cache write and output tokens that a program has counted."""
    if program == ADEUSAGE:
        return [output["total"]["totals"][kind] for kind in ("input", "cacheRead", "cacheWrite", "output")]
    if program.endswith("ccusage"):
        return [output["totals"][f"{kind}Tokens"] for kind in ("input", "cacheRead", "cacheCreation", "output")]
    output["totalOutput"] += sum(entry["reasoning"] for entry in output["entries"])
    return [output[f"total{kind}"] for kind in ("Input", "CacheRead", "CacheWrite", "Output")]
