import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.stores import open_store
from tests.sources.others import execute, scanned, skips, totals_of
from tests.support import install
from tests.systems import ON_WINDOWS, ON_WINE, only_on_windows


@pytest.fixture
def path(tmp_path):
    path = tmp_path / ("100% #1" if ON_WINDOWS else "what? 100% #1") / "store.db"
    path.parent.mkdir()
    execute(path, "pragma journal_mode = wal; create table calls (n); create table credential (secret)")
    return path


def count(store):
    return store.execute("select count(*) from calls").fetchone()[0]


def test_rows_still_in_the_log_are_seen_and_the_owner_never_waits(path):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as owner:
        owner.execute("insert into calls values (1)")
        with open_store(path, ["calls"]) as store:
            assert count(store) == 1
            owner.execute("insert into calls values (2)")
            assert count(store) == 1
        owner.execute("begin immediate")
        with open_store(path, ["calls"]) as store:
            assert count(store) == 2


def test_a_copy_with_its_log_is_read_whole_and_left_as_it_was(path, tmp_path):
    with closing(sqlite3.connect(path, isolation_level=None)) as owner:
        owner.execute("insert into calls values (1)")
        copy = shutil.copytree(path.parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
    before = {file: file.read_bytes() for file in copy.iterdir()}
    with open_store(copy / path.name, ["calls"]) as store:
        assert count(store) == 1
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("statement", ["select * from credential", "insert into calls values (1)"])
def test_other_tables_and_writing_are_refused(path, statement):
    with pytest.raises(sqlite3.DatabaseError, match=r"prohibited|readonly"), open_store(path, ["calls"]) as store:
        store.execute(statement)
    assert list(path.parent.iterdir()) == [path]


def test_a_read_without_locks_is_void_if_the_store_changed_meanwhile(path):
    with pytest.raises(sqlite3.OperationalError, match="changed"), open_store(path, ["calls"]):
        execute(path, "insert into calls values (zeroblob(20000))")


@only_on_windows
def test_a_store_on_a_share_is_read_and_rows_left_in_its_log_are_reported(home, open_workspace, monkeypatch):
    if ON_WINE:  # it resolves a share to the local folder behind it, which Windows does not
        monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))
    expected = install("goose/plain", home, "shared/data")
    shared = str(home / "shared").replace(home.drive, rf"\\localhost\{home.drive[0]}$")
    workspace = open_workspace(Places.under(home, {"GOOSE_PATH_ROOT": shared}))
    with closing(sqlite3.connect(home / "shared/data/sessions/sessions.db", isolation_level=None)) as owner:
        owner.executescript("pragma journal_mode = wal; create table later (n)")
        assert totals_of(scanned(workspace)) == expected["totals"]
        assert "network share" in str(skips(workspace))
    scanned(workspace)
    assert not skips(workspace)
