"""Finds the profile that a session belongs to, since Hermes looks for it in one profile only."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from adeusage_tui.sources.kit.stores import open_store


def resume_options(folder: Path, session: str) -> list[str]:
    """The usual store comes first, since a cloned profile has copies of its sessions."""
    for path in (folder / "state.db", *sorted(folder.glob("profiles/*/state.db"))):
        if path.is_file() and _holds(path, session):
            if path.parent != folder:
                return ["--profile", path.parent.name]
            return ["--profile", "default"] if (folder / "active_profile").exists() else []
    return []


def _holds(path: Path, session: str) -> bool:
    with suppress(OSError, sqlite3.Error), open_store(path, ["sessions"]) as store:
        return store.execute("select id from sessions where id = ?", (session,)).fetchone() is not None
    return False
