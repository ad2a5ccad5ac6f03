"""The reading in the line with which Claude Code says that a limit is reached."""

import re

from adeusage_tui.core.clock import HOUR_MS, SECOND_MS, WEEK_MS
from adeusage_tui.core.readings import BLOCKED, EXTRA_CAP, SPEND_CAP, Reading, claude_window, possible_reading
from adeusage_tui.sources.claude.records import SyntheticLine
from adeusage_tui.sources.kit.resets import reset_in_words
from adeusage_tui.sources.kit.times import epoch_ms_or_zero

_REFUSAL = re.compile(
    r"(?:You.ve (?:hit|reached) your (?P<hit>[\w .'’-]*?) ?limit|(?P<reached>[\w .-]*?) ?limit reached"
    r"|You.re out of (?:extra usage|usage credits))(?:\|(?P<epoch>\d{10})|.*?\bresets? (?P<reset>.+))",
    re.I,
)


def limit_reading(line: SyntheticLine, at: int) -> Reading | None:
    """The reading in a refusal: from `quotaLimits`, or in older versions from its words, of which none are kept."""
    if (quota := line.quota_limits) and quota.status == "rejected" and quota.rate_limit_type:
        scope, duration_ms = claude_window(quota.rate_limit_type)
        return possible_reading(at, 100, epoch_ms_or_zero(quota.resets_at), duration_ms, scope)
    if not (words := _REFUSAL.match(line.message.text[:300])):
        return None
    resets_at = int(words["epoch"]) * SECOND_MS if words["epoch"] else reset_in_words(words["reset"], at)
    if not resets_at:
        return None
    return possible_reading(at, 100, resets_at, *_window_named(words["hit"] or words["reached"] or ""))


def _window_named(name: str) -> tuple[int | None, str, str]:
    """The length, scope and scope's name of `session`, `weekly`, `Opus weekly` and the like."""
    words = name.lower().split()
    if {"session", "5-hour", "five-hour"} & set(words):
        return 5 * HOUR_MS, "", ""
    if {"extra", "credit", "credits"} & set(words):
        return None, EXTRA_CAP, ""
    if {"spend", "monthly"} & set(words):
        return None, SPEND_CAP, ""
    if model := next((word for word in words if word not in ("claude", "ai", "usage", "weekly", "7-day")), ""):
        return WEEK_MS, model[:40], model[:40].capitalize()
    return (WEEK_MS, "", "") if {"weekly", "7-day"} & set(words) else (None, BLOCKED, "")
