"""Recordings, and the command line, for tests."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

RECORDINGS = Path(__file__).parent / "recordings"


def recordings(*providers):
    """Names such as `claude/plain`."""
    found = sorted(path.parent for path in RECORDINGS.glob("*/*/expected.json"))
    return [f"{path.parent.name}/{path.name}" for path in found if not providers or path.parent.name in providers]


def install(recording, home, place=None):
    """Put a recording where its CLI would have written it, and return what the mock API billed."""
    expected = json.loads((RECORDINGS / recording / "expected.json").read_text(encoding="utf-8"))
    shutil.copytree(RECORDINGS / recording / "files", home / (place or expected["place"]), dirs_exist_ok=True)
    return expected


def write_config(places, text):
    places.config_dir.mkdir(parents=True, exist_ok=True)
    places.config_file.write_text(text, encoding="utf-8")


def run(*words, **options):
    """Run adeusage as a process of its own in the test's home."""
    options = {"capture_output": True, "text": True, "timeout": 120, **options}
    return subprocess.run([sys.executable, "-m", "adeusage_tui", *map(str, words)], check=False, **options)
