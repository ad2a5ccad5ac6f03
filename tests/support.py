"""Recordings, and the command line, for tests."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from adeusage_tui.core.rows import NO_ROOT, Call
from adeusage_tui.ledger.calls import select_calls
from adeusage_tui.ledger.folders import store_repositories
from adeusage_tui.ledger.writer import store
from tests.systems import can_open

RECORDINGS = Path(__file__).parent / "recordings"


def recordings(*providers):
    """Names such as `claude/plain`."""
    found = sorted(path.parent for path in RECORDINGS.glob("*/*/expected.json"))
    return [f"{path.parent.name}/{path.name}" for path in found if not providers or path.parent.name in providers]


def readable_recordings():
    """For a test that takes them all at once, and would otherwise be skipped with an old SQLite."""
    return [name for name in recordings() if can_open(name.partition("/")[0])]


def install(recording, home, place=None):
    """Put a recording where its CLI would have written it, and return what the mock API billed."""
    if not can_open(recording.partition("/")[0]):
        pytest.skip("this SQLite is too old for the CLI's store")
    expected = json.loads((RECORDINGS / recording / "expected.json").read_text(encoding="utf-8"))
    shutil.copytree(RECORDINGS / recording / "files", home / (place or expected["place"]), dirs_exist_ok=True)
    return expected


def write_config(places, text):
    places.config_dir.mkdir(parents=True, exist_ok=True)
    places.config_file.write_text(text, encoding="utf-8")


def run(*words, **options):
    """Run adeusage as a process of its own in the test's home."""
    encoding = "utf-8" if options.get("text", True) else None
    options = {"capture_output": True, "encoding": encoding, "timeout": 120, **options}
    return subprocess.run([sys.executable, "-m", "adeusage_tui", *map(str, words)], check=False, **options)


def ledger_calls(workspace):
    """The calls that count, in order of time."""
    return workspace.ask(lambda view: list(select_calls(view.db, "NOT shadowed ORDER BY at, key")))


def ledger_keys(workspace):
    return sorted(call.key for call in ledger_calls(workspace))


def ledger_tasks(workspace):
    return workspace.ask(lambda view: dict(view.tasks()))


def add_calls(workspace, calls, tasks=()):
    """Put made-up rows in the ledger, under the first folder of the CLI that their task id names."""
    workspace.scan()
    roots = {folder.root.provider: folder.root for folder in reversed(workspace.folders)}
    for row in (*calls, *tasks):
        if row.root == NO_ROOT:
            row.root = roots[(row.task if isinstance(row, Call) else row.id).partition(":")[0]]
    with workspace.writing() as db:
        store(db, calls, tasks)
        store_repositories(db, {(row.root.machine, row.folder, row.folder) for row in (*calls, *tasks)})


def eventually(condition, timeout_s=15):
    """Waits for another thread or process, and returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value
