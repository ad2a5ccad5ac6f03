"""What a CLI reports about its plan."""

from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS, WEEK_MS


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
EXTRA_USAGE = "extra_usage"  # an `ExtraUsage` as text, or empty while it is switched off
SESSION_COST = "session_cost"  # dollars, of the session that last ran a turn


class ExtraUsage(NamedTuple):
    """What was paid beyond the plan in this billing period, in the currency of the bill."""

    spent: float
    cap: float | None
    currency: str = "USD"

    @property
    def used(self) -> float | None:
        return min(self.spent / self.cap, 1.0) if self.cap else None

    def shown(self) -> str:
        sign = "$" if self.currency.upper() == "USD" else f"{self.currency.upper()} "
        return f"{sign}{self.spent:,.2f}" + (f" of {sign}{self.cap:,.2f}" if self.cap else "")

    def to_text(self) -> str:
        return f"{self.spent} {self.cap or 0} {self.currency}"

    @classmethod
    def from_text(cls, text: str) -> "ExtraUsage":
        spent, cap, currency = text.split(" ", 2)
        return cls(float(spent), float(cap) or None, currency)


class Attempt(NamedTuple):
    """How the last probe of an account went."""

    at: int
    cause: str = ""  # of its failure, a key of `probes.errors.ADVICE`; empty after a good answer
    failures: int = 0  # in a row


def claude_window(key: str) -> tuple[str, int | None]:
    """The scope and length in one of Claude Code's names for a window, such as `seven_day_sonnet`."""
    key = key.lower()
    for prefix, duration_ms in (("five_hour", 5 * HOUR_MS), ("seven_day", WEEK_MS)):
        if key.startswith(prefix):
            return key.removeprefix(prefix).lstrip("_"), duration_ms
    return key, None
