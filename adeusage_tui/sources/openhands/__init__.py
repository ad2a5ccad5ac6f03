"""OpenHands: a folder per conversation, whose state is rewritten and has the counts of every call."""

from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source


def sub_agent_states(state: Path) -> list[Path]:
    return sorted(state.parent.glob(f"subagents/*/{state.name}"))


def _companions(state: Path) -> list[Path]:
    """An event's file never changes, so the time of their folder tells of new ones."""
    return [state.with_name("events"), *sub_agent_states(state)]


def _watched(folder: Path, places: Places) -> list[Path]:
    named = places.env.get("OPENHANDS_CONVERSATIONS_DIR")
    moved = [places.expand(named)] if named and SOURCE.is_in_use(folder, places) else []
    return [*moved, folder / "conversations"]


SOURCE: Source = Source(
    provider="openhands",
    label="OpenHands",
    version=1,
    color=3,
    folder=Folder(".openhands", moved_by=("$OPENHANDS_PERSISTENCE_DIR",)),
    watched=_watched,
    formats=(WholeFormat(("base_state.json",), "openhands.reader:read_state", _companions),),
    passed_over=("events",),
    resume_command=("openhands", "--resume"),
    activity="openhands.activity:read",
    folder_variable="OPENHANDS_PERSISTENCE_DIR",
    manual=Manual(
        sub_agents="any depth",
        duration="with retries",
        failures="final ones",
        compactions="automatic ones",
        title="sub-agents'",
        also_moved_by="`$OPENHANDS_CONVERSATIONS_DIR`",
        also_read="`events/event-*.json`",
        unchecked="automatic compactions, nested sub-agents, models that OpenHands has no price for",
        notes="""
            - A call is dated by the moment at which OpenHands priced it, or else by its event, which is in local
              time. One that has neither is marked as approximate.
            - The call for a manual `/condense` is recorded nowhere, so the call before it is a lower bound.
            - A [local model](#local-models) is also known by its address, which is not kept. Only a conversation's
              last settings have one, so a model that you changed from gets the price of its hosted namesake, unless
              its route is known by name.
            - The turns of an ACP agent, which OpenHands' SDK can run, are counted. If that agent is Claude Code, Codex
              or Gemini CLI and its transcripts are read too, they count twice.
        """,
    ),
)
