"""Checks an installed adeusage: it reads a real recording, prices it, and draws every page with its styles.

Run it with the installation's own Python, in an empty HOME: python -I scripts/check_install.py
"""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import adeusage_tui
from adeusage_tui.core.places import Places
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.workspace import Workspace

TOP = Path(__file__).resolve().parent.parent
RECORDING = TOP / "tests/recordings/claude/subagent"


async def draw_pages(workspace: Workspace, cost: str) -> None:
    app = Dashboard(workspace, page="usage", period="all")
    assert len(app.css_path) == len(list((TOP / "styles").glob("*.tcss")))
    async with app.run_test(size=(120, 35)) as pilot:
        for key in "0231":
            await pilot.press(key)
            await pilot.pause(0.5)
        assert cost in app.export_screenshot()
        assert not app.shared.warnings, app.shared.warnings


def check(home: Path) -> None:
    assert not Path(adeusage_tui.__file__).is_relative_to(TOP), "this is the checkout, not an installation"
    shutil.copytree(RECORDING / "files", home / ".claude")
    places = Places.under(home, {"ADEUSAGE_OFFLINE": "1", "TZ": "UTC"})

    def run(*words: str) -> str:
        command = [str(Path(sys.executable).with_name("adeusage")), *words]
        return subprocess.run(command, env=places.env, cwd=home, capture_output=True, text=True, check=True).stdout

    project = json.loads(run("summary", "--period", "all", "--json"))["projects"][0]
    assert project["totals"] == json.loads((RECORDING / "expected.json").read_text(encoding="utf-8"))["totals"]
    assert project["unpricedCalls"] == 0
    assert "[[accounts]]" in run("config")
    with closing(Workspace(places)) as workspace:
        asyncio.run(draw_pages(workspace, f"{project['costUsd']:.2f}"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder))
    print(f"adeusage {adeusage_tui.__version__} works as installed, on Python {sys.version.split()[0]}")
