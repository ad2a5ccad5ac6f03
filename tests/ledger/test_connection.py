import sqlite3
import stat
from contextlib import closing

import pytest

from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.schema import MIGRATIONS
from tests.lines import answer, append


def test_a_ledger_from_a_newer_release_is_refused_untouched(places, home, cli):
    append(home, answer(1))
    open_ledger(places.ledger_file, migrations=(*MIGRATIONS, "CREATE TABLE later (x)")).close()
    before = places.ledger_file.read_bytes()
    cli("summary", status=1)
    assert "upgrade adeusage" in cli.stderr
    assert places.ledger_file.read_bytes() == before


def test_a_migration_that_fails_leaves_the_old_format_whole(places):
    open_ledger(places.ledger_file).close()
    with pytest.raises(sqlite3.OperationalError):
        open_ledger(places.ledger_file, migrations=(*MIGRATIONS, "DROP TABLE calls;\nnonsense;\n"))
    with closing(open_ledger(places.ledger_file)) as db:
        assert db.execute("SELECT count(*) FROM calls").fetchone() == (0,)


def test_the_ledger_and_its_backup_are_for_the_owner_only(places, home, workspace):
    append(home, answer(1))
    workspace.scan()
    workspace.back_up()
    files = list(places.data_dir.rglob("ledger*"))
    assert len(files) == 4  # with its two side files
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    assert stat.S_IMODE(places.data_dir.stat().st_mode) == 0o700
