"""OpenClaw: pi's lines, in a SQLite store for each configured agent, or in earlier versions in files."""

import os
from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import Ignored, LineFormat, StoreFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source, existing

_EARLIER_NAMES = (".clawdbot", ".moltbot")
_ENDINGS = (".jsonl", ".jsonl.zst", ".jsonl.deleted.*", ".jsonl.reset.*")


def _watched(folder: Path, places: Places) -> list[Path]:
    folders = [folder]
    if SOURCE.is_in_use(folder, places):
        home = places.expand(places.env.get("OPENCLAW_HOME") or "~")
        with suppress(OSError):
            names = (name for name in os.listdir(home) if name.startswith(".openclaw-") or name in _EARLIER_NAMES)
            folders += [home / name for name in sorted(names)]
    return existing([one / "agents" for one in folders])


SOURCE: Source = Source(
    provider="openclaw",
    label="OpenClaw",
    version=1,
    color=0,
    folder=Folder(".openclaw", moved_by=("$OPENCLAW_STATE_DIR", "$OPENCLAW_HOME/.openclaw")),
    watched=_watched,
    formats=(
        StoreFormat(("agent/openclaw-agent.sqlite",), "openclaw.store:read_store"),
        Ignored(("*.trajectory.jsonl", "*.trajectory.jsonl.*")),  # traces, which repeat the counts
        LineFormat(tuple(f"sessions/*{ending}" for ending in _ENDINGS), "openclaw.reader:Reader"),
        WholeFormat(("sessions/sessions.json",), "openclaw.reader:read_index"),
    ),
    max_depth=2,
    resume_command=("openclaw", "agent", "--local", "--session-id"),
    resume_options="openclaw.profiles:resume_options",
    resume_ending=("-m",),
    folder_variable="OPENCLAW_STATE_DIR",
    manual=Manual(
        sub_agents="any depth",
        forks="yes",
        duration="derived",
        failures="final ones",
        cut_off="yes",
        compactions="without counts",
        title="sub-agents'",
        also_read="`sessions/cold/*.jsonl.zst`",
        unchecked="forks, compactions, archives, cold storage, profiles, cut-off answers, sub-agents before the store",
        notes="""
            - Every profile is read, and so are `~/.clawdbot` and `~/.moltbot`. A call that is both in a file and in
              the store counts once.
            - Archived sessions and those in cold storage are read too.
            - A sub-agent that runs under another configured agent is listed as a session of its own.
            - Turns that OpenClaw ran through Claude Code (`claude-cli`) count as Claude Code's, whose own files
              hold them.
            - Turns through Codex or Gemini CLI count here, since OpenClaw gives those CLIs folders of their own. They
              count twice if it uses yours, as with `appServer.homeScope: "user"`.
            - The resume command ends in `-m`, after which you type your message. It names the profile only of a
              session on this machine.
        """,
    ),
)
