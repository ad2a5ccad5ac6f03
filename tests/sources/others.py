"""Edits recordings of the CLIs beside Claude Code and Codex, and reads what they leave in the ledger."""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing

from msgspec.structs import replace

from adeusage_tui.core.rows import NO_ROOT
from adeusage_tui.ledger.bookmarks import skipped_lines
from adeusage_tui.sources.registry import SOURCES
from tests.support import ledger_calls

PROVIDERS = [provider for provider in SOURCES if provider not in ("claude", "codex")]
COUNTS = {
    "calls": "calls",
    "input": "input",
    "cacheRead": "cache_read",
    "cacheWrite": "cache_write",
    "cacheWrite1h": "cache_write_1h",
    "output": "output",
    "reasoning": "reasoning",
}


def scanned(workspace):
    workspace.scan()
    assert not workspace.scanner.status.failed, workspace.scanner.status.roots
    return ledger_calls(workspace)


def skips(workspace):
    return [(skip.line, skip.reason) for skip in workspace.ask(lambda view: skipped_lines(view.db))]


def totals_of(calls):
    return {name: sum(getattr(call, field) for call in calls) for name, field in COUNTS.items()}


def homeless(row):
    """A call or task without the test's home, which is in its root and, where its CLI wrote `~`, in its folder."""
    return replace(row, root=NO_ROOT, folder=re.sub(r"^(?!/home/dev/).+(?=/code/)", "~", row.folder))


def comparable(calls):
    """Without what depends on when the files were read: a guessed time, and the steps in which a sum grew."""
    single = [replace(call, at=0) if call.approximate_date else call for call in calls if not call.sum_key]
    parts = defaultdict(list)
    for call in (call for call in calls if call.sum_key):
        parts[call.sum_key, call.task, call.model, call.folder].append(call)
    return sorted(single, key=lambda call: call.key), {name: totals_of(own) for name, own in parts.items()}


def billed(calls):
    """The totals of some of the calls in an `expected.json`."""
    return {name: sum(call.get(name, 1) for call in calls) for name in COUNTS}


def only(home, pattern):
    (path,) = home.glob(pattern)
    return path


def records_in(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def append(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def replace_in(path, old, new, count=-1):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, count), encoding="utf-8")


def execute(path, script):
    with closing(sqlite3.connect(path)) as store:
        store.executescript(script)
