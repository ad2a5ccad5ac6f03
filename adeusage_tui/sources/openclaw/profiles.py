"""Finds the profile that a session belongs to. In any other, OpenClaw would start a new session under that id."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.sources.kit.stores import open_store


def resume_options(folder: Path, session: str) -> list[str]:
    for one in (folder, *sorted(folder.parent.glob(".openclaw-*"))):
        if any(_holds(agent, cli_id_of(session)) for agent in one.glob("agents/*")):
            return [] if one == folder else ["--profile", one.name.removeprefix(".openclaw-")]
    return []


def _holds(agent: Path, session: str) -> bool:
    with suppress(OSError, sqlite3.Error):
        if (agent / "sessions" / f"{session}.jsonl").is_file():
            return True
        with open_store(agent / "agent/openclaw-agent.sqlite", ["session_windows"]) as store:
            return bool(store.execute("select 1 from session_windows where session_id = ?", (session,)).fetchone())
    return False
