"""Grok CLI: a folder per session. Its log, which holds part of the API key, is never opened."""

from itertools import chain
from pathlib import Path

from adeusage_tui.sources.kit.formats import LineFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

UPDATES = "updates.jsonl"
SUMMARY = "summary.json"


def updates_of(child: str, parent: Path) -> Path:
    """A sub-agent's transcript lies beside its parent's, or under another folder if it ran in a worktree."""
    beside = parent.parent / Path(child).name / UPDATES
    if beside.is_file():
        return beside
    elsewhere = (group / beside.parent.name / UPDATES for group in parent.parents[1].iterdir())
    return next((path for path in elsewhere if path.is_file()), beside)


def children_of(summary: Path) -> list[tuple[Path, Path]]:
    """Each sub-agent's link file and transcript."""
    links = summary.with_name("subagents")
    named = sorted(links.iterdir()) if links.is_dir() else []
    return [(link / "meta.json", updates_of(link.name, summary.parent)) for link in named]


SOURCE = Source(
    provider="grok",
    label="Grok",
    version=2,
    color=7,
    folder=Folder(".grok", moved_by=("$GROK_HOME",)),
    watched=("sessions",),
    formats=(
        LineFormat((UPDATES,), "grok.reader:Reader"),
        WholeFormat((SUMMARY,), "grok.reader:read_summary", companions=lambda path: chain(*children_of(path))),
    ),
    max_depth=2,
    resume_command=("grok", "--resume"),
    activity="grok.activity:read",
    tells_waiting=True,
    folder_variable="GROK_HOME",
    probe="grok.probe:PROBE",
    manual=Manual(
        row="**the sum of a turn**",
        sub_agents="one level",
        forks="yes",
        duration="summed",
        failures="every attempt",
        cut_off="yes",
        compactions="yes",
        branch="per task",
        title="the user's",
        charge="yes",
        also_read="`subagents/*/meta.json`",
        unchecked=(
            "cache writes, cut-off answers, compactions, branches, titles, hashed folders, sub-agents in worktrees"
        ),
        notes="""
            - A turn appears when it ends, dated by its first answer. Its duration is the time of its calls together.
              A turn that Grok was killed in is lost.
            - Grok adds a sub-agent's calls to the turn that waited for it. adeusage moves them to the sub-agent; if
              that one's folder is missing they stay with the parent.
            - Grok records no usage for titles and summaries, and no charge for a turn that left a sub-agent running,
              which gets the list price.
            - `logs/unified.jsonl` has single calls but also part of the API key. It is never opened.
        """,
    ),
)
