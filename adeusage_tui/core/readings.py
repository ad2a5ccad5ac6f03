"""What a CLI reports about its plan."""

from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, WEEK_MS

# Scopes that name no model.
SPEND_CAP = "spend"  # stops all work once it is spent
EXTRA_CAP = "extra_usage"  # caps only what is bought once the plan's windows are full
BLOCKED = "blocked"  # the vendor refuses work, whatever the windows say
CLAUDE_CAPS = {"spend_limit": SPEND_CAP, "overage": EXTRA_CAP}  # by Claude Code's keys, which format 1 kept as scopes
SPARK = "codex_bengalfox"  # the id of the limit that Codex has for that side model

_MOST_PERCENT = 125  # calls under way can overshoot a window a little
_MOST_CAP_PERCENT = 10_000  # a cap can be lowered beneath what is spent
_LONGEST_WINDOW_MS = 400 * DAY_MS


class Reading(NamedTuple):
    """One window's gauge at one moment. `scope` and `duration_ms` together name the window."""

    at: int
    used: float  # 0 to 1
    resets_at: int | None
    duration_ms: int | None
    scope: str = ""  # empty for the plan's main limit; else a lower-case model family or limit id
    name: str = ""  # the CLI's own name for that scope
    source: str = "event"


def possible_reading(
    at: int, percent: float, resets_at: int | None, duration_ms: int | None, scope: str = "", name: str = ""
) -> Reading | None:
    """The reading, unless no window could be so full or reset so late."""
    most = _MOST_CAP_PERCENT if scope in (SPEND_CAP, EXTRA_CAP) else _MOST_PERCENT
    latest_reset = at + (duration_ms or _LONGEST_WINDOW_MS) + 2 * DAY_MS  # our clock may be behind
    if not 0 <= percent <= most or (resets_at or 0) > latest_reset:
        return None
    return Reading(at, min(percent / 100, 1.0), resets_at or None, duration_ms or None, scope, name)


class Fact(NamedTuple):
    """Something about an account of which only the newest value counts."""

    name: str
    value: str
    at: int


PLAN = "plan"
LOGIN = "login"  # a checksum, which tells one login from the next and names none
LISTED = "listed:"  # and a scope: a reading then listed all of that scope's windows
ALL_LISTED = "all listed"  # a probe then listed the windows of every scope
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
        from adeusage_tui.core.money import billed_text  # `status` loads this module, and does without decimals

        amounts = (self.spent, self.cap) if self.cap else (self.spent,)
        return " of ".join(billed_text(amount, self.currency) for amount in amounts)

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
    return CLAUDE_CAPS.get(key, key), None
