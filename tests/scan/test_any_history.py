"""However the files came to be as they are, the ledger equals one clean scan of them."""

import json
import os
import random
import shutil
import sys
from contextlib import closing
from itertools import count

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.workspace import Workspace
from tests.sources.others import comparable, homeless
from tests.support import RECORDINGS, install, ledger_calls, ledger_tasks, recordings

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SEEDS = range(int(os.environ.get("HISTORY_SEEDS", "1")))
TICKS = count(1_700_000_000)


def scanned(home):
    with closing(Workspace(Places.under(home))) as workspace:
        workspace.scan()
        assert workspace.shown_warnings() == []
        calls = [homeless(call) for call in ledger_calls(workspace)]
        tasks = ledger_tasks(workspace)
        return comparable(calls), {call.task: homeless(tasks[call.task]) for call in calls}


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (tick := next(TICKS), tick))


def lay_out(recording, tmp_path):
    install(recording, tmp_path / "clean")
    paths = sorted(path for path in (tmp_path / "clean").rglob("*") if path.is_file())
    return {tmp_path / "other" / path.relative_to(tmp_path / "clean"): path.read_bytes() for path in paths}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("recording", recordings())
def test_appends_cut_anywhere_in_any_order_with_restarts(recording, seed, tmp_path):
    pick, files = random.Random(f"{recording}{seed}"), lay_out(recording, tmp_path)
    # Some readers look at another file, which the CLI always makes earlier. docs/sources.md says what follows.
    written_first = json.loads((RECORDINGS / recording / "expected.json").read_bytes()).get("written_first", ())
    pieces = {path: [len(data)] for path, data in files.items()}
    for path, data in files.items():
        if any(map(path.match, written_first)):
            write(path, data)
        elif len(data) > 3 and path.suffix in (".jsonl", ".json"):
            pieces[path][:0] = sorted(pick.sample(range(len(data)), 3))
    while pieces:
        path = pick.choice(list(pieces))
        write(path, files[path][: pieces[path].pop(0)])
        if not pieces[path]:
            del pieces[path]
        if pick.random() < 0.6:
            with closing(Workspace(Places.under(tmp_path / "other"))) as workspace:
                workspace.scan()
    assert scanned(tmp_path / "other") == scanned(tmp_path / "clean")


def archive(path):
    root = next(parent for parent in path.parents if parent.name in (".codex", ".claude"))
    return (
        root / "archived_sessions" / path.name
        if root.name == ".codex"
        else root / "projects/moved" / path.relative_to(root / "projects")
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "recording", [name for name in recordings("claude", "codex") if "fork" in name or "subagent" in name]
)
def test_files_copied_moved_packed_shortened_rewritten_and_deleted(recording, seed, tmp_path):
    pick, files = random.Random(f"{recording}{seed}"), lay_out(recording, tmp_path)
    for path, data in files.items():
        write(path, data)
    expected = scanned(tmp_path / "clean")
    assert scanned(tmp_path / "other") == expected
    for path, data in files.items():
        if path.suffix != ".jsonl" or path.name == "session_index.jsonl":
            continue
        change = pick.choice(["copy", "move", "pack", "shorten", "rewrite", "delete"])
        if change in ("copy", "move"):
            write(archive(path), data)
        elif change == "pack":
            write(path.with_suffix(".jsonl.zst"), zstd.compress(data))
        elif change == "shorten":
            write(path, data[: pick.randrange(len(data) + 1)])
        elif change == "rewrite":
            write(path, data.replace(b'{"', b'{"pad":1,"', 1).replace(b"\n", b"\r\n"))
        if change in ("move", "pack", "delete"):
            path.unlink()
        assert scanned(tmp_path / "other") == expected, change
    for folder in (".claude", ".codex"):
        shutil.rmtree(tmp_path / "other" / folder, ignore_errors=True)
    assert scanned(tmp_path / "other") == expected
