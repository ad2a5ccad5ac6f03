import os
import shutil
import sqlite3
import stat
from contextlib import closing
from types import SimpleNamespace

import pytest

from adeusage_tui.ledger.connection import FORMAT, NewerLedgerError, open_ledger
from adeusage_tui.ledger.meta import this_machine
from tests.lines import answer, append
from tests.systems import needs_modes


def upgrade_by_a_later_release(places):
    with closing(open_ledger(places.ledger_file)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")


def test_a_ledger_from_a_newer_release_is_refused_untouched(places, home, cli):
    append(home, answer(1))
    upgrade_by_a_later_release(places)
    before = places.ledger_file.read_bytes()
    cli("summary", status=1)
    assert "upgrade adeusage" in cli.stderr
    assert places.ledger_file.read_bytes() == before


def test_an_open_workspace_stops_writing_and_asks_for_a_restart_once_a_newer_release_upgrades(places, home, workspace):
    workspace.scan()
    upgrade_by_a_later_release(places)
    append(home, answer(1))
    workspace.scan()
    assert "restart adeusage" in workspace.warnings["ledger"]
    with pytest.raises(NewerLedgerError, match="restart adeusage"):
        workspace.shown_warnings()
    with closing(sqlite3.connect(places.ledger_file)) as db:
        assert db.execute("SELECT count(*) FROM calls").fetchone() == (0,)


def test_a_ledger_in_another_folder_or_on_another_host_is_another_machine(places, workspace, tmp_path, monkeypatch):
    def machine_of(path):
        with closing(open_ledger(path)) as db:
            return this_machine(db)

    workspace.close()
    original = machine_of(places.ledger_file)
    copy = shutil.copytree(places.data_dir, tmp_path / "copy") / places.ledger_file.name
    assert original != machine_of(copy) == machine_of(copy)
    with monkeypatch.context() as patch:
        patch.setenv("COMPUTERNAME", "elsewhere")
        patch.setattr(os, "uname", lambda: SimpleNamespace(nodename="elsewhere"), raising=False)
        assert machine_of(places.ledger_file) not in (original, machine_of(copy))
    assert machine_of(places.ledger_file) == original


@needs_modes
def test_the_ledger_and_its_backup_are_for_the_owner_only(places, home, cli, open_workspace):
    cli("summary")  # so that the product makes them, and not the fixture
    append(home, answer(1))
    workspace = open_workspace()
    workspace.scan()
    workspace.back_up()
    files = list(places.data_dir.rglob("ledger*"))
    assert len(files) == 4  # with its two side files
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    assert stat.S_IMODE(places.data_dir.stat().st_mode) == 0o700
