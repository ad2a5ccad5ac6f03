import os

import pytest
from hypothesis import settings

from adeusage_tui.core.places import Places

# These would change how the dashboard is drawn.
for name in ("NO_COLOR", "FORCE_COLOR", "TEXTUAL_THEME", "COLUMNS", "LINES"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.register_profile("long", database=None, deadline=None, max_examples=3000)
settings.load_profile("seeded")

CLI_VARIABLES = ("XDG_", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "OPENCODE", "PI_", "QWEN", "GROK", "ADEUSAGE", "TMUX")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has an empty home, no CLI on its PATH and no downloads."""
    folder = tmp_path_factory.mktemp("home").resolve()
    (folder / "bin").mkdir()
    for name in [name for name in os.environ if name.startswith(CLI_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("ADEUSAGE_OFFLINE", "1")
    return folder


@pytest.fixture
def places(home):
    return Places.under(home, {"ADEUSAGE_OFFLINE": "1"})
