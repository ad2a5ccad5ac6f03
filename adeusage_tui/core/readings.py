"""What a CLI reports about its plan."""

from typing import NamedTuple


class Reading(NamedTuple):
    """One window's gauge at one moment. `scope` and `duration_ms` together name the window."""

    at: int
    used: float  # 0 to 1
    resets_at: int | None
    duration_ms: int | None
    scope: str = ""  # empty for the plan's main limit; else a lower-case model family or limit id
    name: str = ""  # the CLI's own name for that scope
    source: str = "event"


class Fact(NamedTuple):
    """Something about an account of which only the newest value counts."""

    name: str
    value: str
    at: int


PLAN = "plan"
CREDITS = "credits"  # a balance as the CLI wrote it, or "unlimited"
