"""What the events of an OpenHands conversation add to its counts: prompts, times, failures and sub-agents' names."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.records import decode_neighbour
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero, local_epoch_ms


class Action(Struct):
    description: object = None


class Observation(Struct):
    task_id: object = None
    subagent: object = None


class Event(Struct):
    kind: str
    id: str = ""
    timestamp: Timestamp = None
    source: str | None = None
    llm_response_id: str | None = None
    code: str | None = None
    detail: object = None
    action: Action | None = None
    action_id: str | None = None
    observation: Observation | None = None

    @property
    def is_failed_request(self) -> bool:
        """A conversation can also fail for a reason of its own, such as too many steps."""
        is_of_the_model = (self.code or "").startswith("LLM") or "litellm." in str(self.detail)
        return self.kind == "ConversationErrorEvent" and is_of_the_model


def dated_events(folder: Path, answered_at: Mapping[str, int]) -> list[tuple[int, Event]]:
    """The readable events in order, each with its time.

    They name no zone. An answer whose true time is known tells the zone that was in force, wherever we read them.
    """
    events = [event for path in sorted(folder.glob("event-*.json")) if (event := decode_neighbour(path, Event))]
    offsets = [_offset_ms(event, answered_at) for event in events]
    offset = next((known for known in reversed(offsets) if known is not None), None)
    dated = []
    for event, own in zip(reversed(events), reversed(offsets), strict=True):  # a prompt goes by the answer after it
        offset = offset if own is None else own
        with suppress(BadRecordError):
            written = local_epoch_ms(event.timestamp)
            dated.append((written if offset is None else epoch_ms_or_zero(event.timestamp) - offset, event))
    return dated[::-1]


def _offset_ms(event: Event, answered_at: Mapping[str, int]) -> int | None:
    true, written = answered_at.get(event.llm_response_id or ""), epoch_ms_or_zero(event.timestamp)
    return round((written - true) / QUARTER_MS) * QUARTER_MS if true and written else None


def sub_agent_names(events: list[Event]) -> dict[str, tuple[str, str]]:
    """The role and the title of each finished sub-agent, by the name of its counts in the parent's state."""
    titles = {event.id: event.action.description for event in events if event.action}
    names = {}
    for event in events:
        if (result := event.observation) and isinstance(result.subagent, str):
            title = titles.get(event.action_id or "")
            names[f"task:{result.task_id}"] = (result.subagent, title if isinstance(title, str) else "")
    return names
