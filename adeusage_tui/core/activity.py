"""What an agent is doing."""

from typing import Literal, NamedTuple

from adeusage_tui.core.clock import HOUR_MS

LISTED_FOR_MS = HOUR_MS  # after the last sign of life

State = Literal["working", "waiting", "stopped", "ended", "unknown"]
Reason = Literal[
    "subagent",
    "permission",
    "question",
    "turn-ended",
    "interrupted",
    "resumed",
    "no-prompt-yet",
    "error",
    "limit",
    "suspended",
    "exited",
    "killed",
    "cleared",
    "tool-or-permission",
    "mid-turn",
    "elsewhere",
]


class Fill(NamedTuple):
    """How full a context is."""

    tokens: int | None = None  # None where only the ledger's last call can tell, and 0 where nothing can
    window: int = 0  # 0 when not known
    reserved: int = 0  # what the CLI takes off both before it shows a percentage

    @property
    def used(self) -> float | None:
        if not self.tokens or self.window <= self.reserved:
            return None
        return min(max(self.tokens - self.reserved, 0) / (self.window - self.reserved), 1)


class Activity(NamedTuple):
    """What one agent is doing, as far as its files and its process tell."""

    state: State
    reason: Reason | None = None
    since: int = 0  # 0 when not known
    fill: Fill = Fill()
    resets_at: int = 0  # of the limit that stopped it
    folder: str = ""  # where it works
    is_alive: bool = False  # a process is known to hold the session
    window_pid: int = 0  # the process whose terminal shows it, where that is certain

    def is_listed(self, now: int) -> bool:
        """Whether it belongs on the board: it is alive, or was lately."""
        return self.is_alive or now - self.since < LISTED_FOR_MS

    @property
    def is_open(self) -> bool:
        """Whether it is alive, or its files say that it is held up."""
        return self.is_alive or self.state in ("waiting", "stopped")

    @property
    def asks(self) -> bool:
        """Whether it waits in the middle of its work, rather than for the next prompt."""
        return self.state == "waiting" and self.reason in ("permission", "question", None)

    @property
    def urgency(self) -> int:
        """Its place on the board: the lower, the more it needs the user."""
        if self.asks:
            return 0
        if self.reason == "tool-or-permission":
            return 3
        if self.reason == "no-prompt-yet":
            return 5
        return {"stopped": 1, "waiting": 2, "working": 4, "unknown": 6, "ended": 7}[self.state]
