"""Marks in the data folder that tell what collects while nobody looks. A mark is a file, and its time."""

from pathlib import Path
from typing import Literal

from adeusage_tui.core.places import Places

# `schedule-installed` holds the scheduler's name.
Mark = Literal["scan-started", "status-scanned", "schedule-installed", "schedule-ran", "risk-told", "upgrade-put-off"]


def mark_file(places: Places, mark: Mark) -> Path:
    return places.data_dir / "marks" / mark


def set_mark(places: Places, mark: Mark, text: str = "") -> None:
    places.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    (path := mark_file(places, mark)).parent.mkdir(exist_ok=True)
    path.write_text(f"{text}\n", encoding="utf-8")


def marked_at(places: Places, mark: Mark) -> int | None:
    try:
        return mark_file(places, mark).stat().st_mtime_ns // 1_000_000
    except OSError:
        return None
