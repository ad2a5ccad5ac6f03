import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from adeusage_tui.core.clock import now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Tombstone
from adeusage_tui.ledger import schema
from adeusage_tui.ledger.backups import backups
from adeusage_tui.ledger.connection import FORMAT, format_of, open_ledger
from adeusage_tui.ledger.tombstones import all_tombstones
from tests.support import RECORDINGS, ledger_calls, ledger_tasks, run

FORMATS = RECORDINGS.parent / "formats"


def put_ledger(places, number):
    places.data_dir.mkdir(parents=True)
    places.ledger_file.write_bytes(gzip.decompress((FORMATS / f"ledger-{number}.sqlite.gz").read_bytes()))


@pytest.fixture
def old(places):
    """A connection to a ledger of format 1, as a dashboard of that release has one."""
    put_ledger(places, 1)
    with closing(sqlite3.connect(places.ledger_file, isolation_level=None)) as db:
        yield db


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_ledger_of_each_format_opens_whole_without_its_transcripts(places, cli, number):
    put_ledger(places, number)
    tasks = cli("tasks", "--json")
    for recording, account in (("claude/nested-subagent", "work"), ("codex/plain", "codex")):
        expected = json.loads((RECORDINGS / recording / "expected.json").read_text(encoding="utf-8"))
        (root,) = (task for task in tasks if task["account"] == account and not task["parent"])
        assert root["all"]["totals"] == expected["totals"]
    assert len(tasks) == 4
    assert "Day job" in [account["label"] for account in cli("summary", "--period", "all", "--json")["accounts"]]


def test_an_upgrade_makes_a_backup_first_and_tells_its_progress(places, old):
    before, heard = list(old.iterdump()), []
    open_ledger(places.ledger_file, on_progress=lambda done, total: heard.append(done / total)).close()
    (backup,) = backups(places.ledger_file)
    with closing(sqlite3.connect(backup)) as db:
        assert (format_of(db), list(db.iterdump())) == (1, before)
    assert (format_of(old), heard[-1]) == (FORMAT, 1)


def test_an_upgrade_that_fails_leaves_the_old_format_whole(places, old, monkeypatch):
    before = list(old.iterdump())
    monkeypatch.setattr(schema, "STEPS", [*schema.STEPS, lambda db: db.execute("nonsense")])
    with pytest.raises(sqlite3.OperationalError):
        open_ledger(places.ledger_file)
    assert (format_of(old), list(old.iterdump())) == (1, before)


def test_a_ledger_that_cannot_be_backed_up_is_shown_whole_and_not_upgraded(places, old, open_workspace):
    (places.data_dir / "backups").touch()
    workspace = open_workspace(places)
    shown = ledger_calls(workspace), ledger_tasks(workspace)
    assert format_of(old) == 1
    assert "cannot write the ledger" in workspace.shown_warnings()[0]
    (places.data_dir / "backups").unlink()
    workspace.scan()
    assert format_of(old) == FORMAT
    assert shown == (ledger_calls(workspace), ledger_tasks(workspace))


def test_a_backup_of_format_1_restores_a_lost_ledger(places, old, cli):
    before = cli("tasks", "--json")
    old.close()
    for backup in backups(places.ledger_file)[:-1]:
        backup.unlink()
    places.ledger_file.unlink()
    assert cli("tasks", "--json") == before


def test_the_quick_commands_work_on_format_1_and_leave_it_so(places, old, cli):
    (first,) = old.execute("SELECT min(at) FROM calls").fetchone()
    old.execute("UPDATE calls SET at = at - ? + ?", (first, now_ms() - 1000))
    old.execute("UPDATE calls SET at = min(at, ?)", (now_ms(),))
    limits = {"rate_limits": {"five_hour": {"used_percentage": 41, "resets_at": now_ms() // 1000 + 3600}}}
    assert "41%" in str(run("statusline", input=json.dumps(limits)).stdout)
    line = cli("status", "--format", "{month} {limits}")
    assert format_of(old) == 1
    assert "41%" in line
    assert "$0.00" not in line
    open_ledger(places.ledger_file).close()
    assert cli("status", "--format", "{month} {limits}") == line


@pytest.mark.parametrize("statement", [
    "INSERT OR REPLACE INTO calls (origin, kind, key) VALUES (1, 1, 1)",
    "SELECT key FROM calls JOIN kinds ON kinds.id = kind",  # comes first in each transaction that saves a bookmark
    f"INSERT OR REPLACE INTO tasks VALUES (1{', 1' * 12})",
    "INSERT OR REPLACE INTO machines VALUES (1, 1)",
    "INSERT INTO folders SELECT 1, 1, 1",
    "INSERT INTO tombstones VALUES (1)",
])  # fmt: skip
def test_the_statements_of_an_open_format_1_dashboard_fail_after_the_upgrade(places, old, statement):
    old.execute(f"EXPLAIN {statement}")
    open_ledger(places.ledger_file).close()
    with pytest.raises(sqlite3.OperationalError):
        old.execute(statement)


def test_an_old_tombstone_counts_as_forgotten_even_with_no_trace_of_a_forget(places, old):
    old.executescript("DELETE FROM tombstones; DELETE FROM meta WHERE key = 'unwiped' OR key LIKE 'heard%'")
    old.execute("INSERT INTO tombstones VALUES (5)")
    with closing(open_ledger(places.ledger_file)) as db:
        assert list(all_tombstones(db)) == [Tombstone(5, "forgotten")]


if __name__ == "__main__":
    # `python -m tests.ledger.test_released_formats` writes the current format's file. Once released, it never changes.
    with TemporaryDirectory() as home:
        put_ledger(scratch := Places.under(Path(home)), 1)
        with closing(open_ledger(scratch.ledger_file)) as ledger:
            ledger.execute("VACUUM")
        (FORMATS / f"ledger-{FORMAT}.sqlite.gz").write_bytes(gzip.compress(scratch.ledger_file.read_bytes(), mtime=0))
