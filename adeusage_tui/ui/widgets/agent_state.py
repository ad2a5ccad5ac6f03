"""An agent's state as a sign and a colour, the same on every page."""

from adeusage_tui.core.activity import Activity
from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.reports.agents.states import AgentCounts
from adeusage_tui.text.agents import state_sign
from adeusage_tui.ui.drawing.lines import Line, Span

_INKS = {"working": "good", "waiting": "accent", "stopped": "bad", "ended": "faint", "unknown": "muted"}
_COOLS_SOON_MS = 2 * MINUTE_MS
_COUNTED = (  # in the order of `AgentCounts`
    (Activity("waiting", "permission"), "asking"),
    (Activity("stopped"), "stopped"),
    (Activity("waiting", "turn-ended"), "idle"),
    (Activity("working"), "working"),
)


def state_ink(activity: Activity) -> str:
    if activity.asks:
        return "warn bold"
    return "warn" if activity.reason == "tool-or-permission" else _INKS[activity.state]


def warmth_ink(left_ms: int) -> str:
    """The colour of a prompt cache that lasts this much longer."""
    return "muted" if left_ms <= 0 else "warn" if left_ms < _COOLS_SOON_MS else "good"


def state_mark(activity: Activity | None) -> Line:
    """The sign before the name of a task that is open, and nothing before any other."""
    return [Span(f"{state_sign(activity)} ", state_ink(activity))] if activity and activity.is_open else []


def count_parts(counts: AgentCounts, *, with_words: bool = True, action: str = "") -> list[Line]:
    """`◆ 1 asking` or `◆1` for each state that any agent is in, the most urgent first."""
    wording = "{} {} {}" if with_words else "{}{}"
    return [
        [Span(wording.format(state_sign(like), count, word), state_ink(like), action)]
        for count, (like, word) in zip(counts, _COUNTED, strict=True)
        if count
    ]
