"""A stopped process, a hung mount or an open pager holds up no one."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from adeusage_tui.core import locks, mounts
from adeusage_tui.ledger.backups import backups
from tests.lines import answer, append
from tests.support import eventually, ledger_calls, write_config

HOLDER = """
import sys, pathlib
from adeusage_tui.core.locks import file_lock
with file_lock(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(locks, "_LEAST_WATCH_S", 0)
    monkeypatch.setattr(mounts, "WAIT_S", 1)
    monkeypatch.setattr("adeusage_tui.ledger.kept_connections._WRITE_WAIT_MS", 100)


@contextmanager
def held_by_a_stopped_process(lock):
    if sys.platform == "win32":
        pytest.skip("Windows has no Ctrl-Z")
    with subprocess.Popen([sys.executable, "-c", HOLDER, lock], stdin=-1, stdout=-1) as holder:
        try:
            holder.stdout.readline()
            holder.send_signal(signal.SIGSTOP)
            os.waitpid(holder.pid, os.WUNTRACED)
            os.utime(lock, (1e9, 1e9))
            yield
        finally:
            holder.kill()


def test_a_stopped_scan_is_passed_by_and_named(workspace, places, home):
    append(home, answer(1))
    with held_by_a_stopped_process(places.data_dir / "scan.lock"):
        workspace.scan()
    assert (len(ledger_calls(workspace)), "was stopped" in workspace.shown_warnings()[0]) == (1, True)
    workspace.scan()
    assert workspace.shown_warnings() == []


def test_a_holder_at_work_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "_TOUCH_EVERY_S", 0.01)
    lock, looks = tmp_path / "a.lock", iter([True, True, False])
    with locks.file_lock(lock):
        os.utime(lock, (1e9, 1e9))
        eventually(lambda: lock.stat().st_mtime > 1e9)
        with locks.lock_in_turn(lock, lambda: next(looks)) as turn:
            assert turn == "gave up"


def test_a_process_stopped_in_a_write_leaves_an_answer_from_the_ledger(cli, places, home):
    append(home, answer(1))
    cli("summary")
    append(home, answer(2))
    with closing(sqlite3.connect(places.ledger_file)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert cli("summary", "--period", "all", "--json")["total"]["totals"]["calls"] == 1
    assert "new calls are missing" in cli.stderr


@pytest.mark.parametrize("lock", ["backup.lock", "sync.lock"])
def test_a_stopped_backup_or_sync_is_not_waited_for_nor_done_without_its_lock(lock, cli, workspace, places, home):
    append(home, answer(1))
    (home / "sync").mkdir()
    write_config(places, "sync_folder = '~/sync'\n")
    with held_by_a_stopped_process(places.data_dir / lock):
        cli("summary")
    done = {"backup.lock": bool(backups(places.ledger_file)), "sync.lock": any((home / "sync").rglob("*.gz"))}
    assert [name for name, is_done in done.items() if not is_done] == [lock]


@pytest.mark.parametrize("is_in_use", [False, True])
def test_folders_on_a_hung_mount_cost_only_themselves(cli, places, home, monkeypatch, is_in_use):
    append(home, answer(1, folder=str(home / "mount/shop")))
    append(home, answer(2), place="mount/claude")
    account = '[[accounts]]\nid = "far"\nkind = "claude"\nfolder = "~/mount/claude"\n'
    if is_in_use:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "mount/claude"))
        account += '[[accounts]]\nid = "near"\nkind = "claude"\n'
    write_config(places, f"sync_folder = '~/mount/sync'\n{account}")
    back = threading.Event()

    def hanging(call):
        def look(path, *arguments, **named):
            if str(path).startswith(str(home / "mount")):
                assert threading.current_thread() is not threading.main_thread()
                back.wait()
            return call(path, *arguments, **named)

        return look

    for name in ("stat", "lstat", "scandir"):
        monkeypatch.setattr(os, name, hanging(getattr(os, name)))
    for name in ("exists", "isdir", "isfile", "realpath"):  # on Windows these do not go through `os.stat`
        monkeypatch.setattr(os.path, name, hanging(getattr(os.path, name)))
    try:
        report = cli("doctor", "--json")
        cli("collect")
        cli("limits")
    finally:
        back.set()
    assert [root["status"] for root in report["roots"] if root["account"] == "far"] == ["failed"]
    assert sum(root["calls"] for root in report["roots"]) == 1
    assert ["hung mount" in warning for warning in report["problems"]] == [True, True]


@pytest.mark.parametrize("words", [["tasks"], ["tasks", "--json"], ["summary", "--period", "all", "--by", "day"]])
def test_an_open_pager_keeps_no_read_open(words, places, home, cli, monkeypatch):
    append(home, answer(1))
    cli("summary")
    append(home, answer(2))
    is_held = []

    def noting(write):
        def paged(data):
            with closing(sqlite3.connect(places.ledger_file, timeout=0, isolation_level=None)) as db:
                db.execute("INSERT OR REPLACE INTO meta VALUES ('test', random())")
                is_held.append(db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
            return write(data)

        return paged

    monkeypatch.setattr(sys.stdout.buffer, "write", noting(sys.stdout.buffer.write))
    cli(*words)
    assert set(is_held) == {0}
