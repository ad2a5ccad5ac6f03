import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import settings

from adeusage_tui.cli.main import main
from adeusage_tui.core.places import Places
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.meta import set_meta
from adeusage_tui.workspace import Workspace
from tests.systems import skip_at_missing_calls

# These would change how the dashboard is drawn.
for name in ("NO_COLOR", "FORCE_COLOR", "TEXTUAL_THEME", "COLUMNS", "LINES"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.register_profile("long", database=None, deadline=None, max_examples=3000)
settings.load_profile("seeded")

# All other variables go, so that none can point a test at a real CLI's folder.
SYSTEM_VARIABLES = (
    *("PYTEST_", "PYTHON", "TEXTUAL_SNAPSHOT", "COVERAGE", "LANG", "LC_"),
    *("TMP", "TEMP", "SYSTEMROOT", "COMSPEC", "PATHEXT", "WINE"),
)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has an empty home on any system, no CLI on its PATH and no downloads."""
    folder = tmp_path_factory.mktemp("home").resolve()
    (folder / "bin").mkdir()
    for name in [name for name in os.environ if not name.upper().startswith(SYSTEM_VARIABLES)]:
        monkeypatch.delenv(name)
    for name in ("ADEUSAGE_HOME", "HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("APPDATA", str(folder / "AppData/Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(folder / "AppData/Local"))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("ADEUSAGE_OFFLINE", "1")
    monkeypatch.setenv("ADEUSAGE_NO_BACKGROUND_SCAN", "1")
    skip_at_missing_calls(monkeypatch)
    return folder


def pytest_addoption(parser):
    parser.addoption("--golden-update", action="store_true", help="write tests/golden again")


@pytest.fixture
def places(home):
    return Places.under(home, {"ADEUSAGE_OFFLINE": "1"})


@pytest.fixture(scope="session")
def _blank_ledger(tmp_path_factory):
    path = tmp_path_factory.mktemp("blank") / "ledger.sqlite"
    open_ledger(path).close()
    return path


def _start_from(blank_ledger, places):
    """Making a ledger's tables takes longer than most tests do, so a new home gets a copy, with an id of its own."""
    places.data_dir.mkdir(mode=0o700, parents=True)
    shutil.copy(blank_ledger, places.ledger_file)
    with closing(sqlite3.connect(places.ledger_file, isolation_level=None)) as db:
        set_meta(db, "machine", os.urandom(8).hex())


@pytest.fixture
def open_workspace(places, _blank_ledger):
    """Opens workspaces, on the test's home unless given other places, and closes them afterwards."""
    opened = []

    def open_one(where=places, **options):
        if not where.data_dir.exists():
            _start_from(_blank_ledger, where)
        opened.append(Workspace(where, **options))
        return opened[-1]

    yield open_one
    for workspace in opened:
        workspace.close()


@pytest.fixture
def workspace(open_workspace):
    return open_workspace()


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and returns its output: parsed, if JSON was asked for."""

    def run(*words, status=0):
        got = main([str(word) for word in words])
        out, run.stderr = capsys.readouterr()
        assert got == status, run.stderr
        return json.loads(out) if "--json" in words and out else out

    return run
