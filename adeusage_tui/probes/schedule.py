"""When an account is worth a probe."""

from collections.abc import Callable

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.readings import Attempt
from adeusage_tui.core.rivals import CLOCK_SLACK_MS
from adeusage_tui.core.windows import Window
from adeusage_tui.probes.errors import NO_PLAN

BUSY_INTERVAL_MS = 5 * MINUTE_MS
IDLE_INTERVAL_MS = 20 * MINUTE_MS
AFTER_RESET_MS = 15 * SECOND_MS  # our clock may be ahead of the server's
FIRST_BACK_OFF_MS = 2 * MINUTE_MS
LONGEST_BACK_OFF_MS = HOUR_MS
FORCED_GAP_MS = 5 * SECOND_MS


def retry_at(attempt: Attempt) -> int:
    """The end of the back-off after a failure. A server that asked for fewer requests gets a longer one."""
    doublings = min(attempt.failures - 1, 10) + (2 if attempt.cause == "rate-limited" else 0)
    return attempt.at + min(FIRST_BACK_OFF_MS << doublings, LONGEST_BACK_OFF_MS)


def may_force(attempt: Attempt | None, now: int) -> bool:
    """Whether a probe that the user asks for may run.

    A key that is held down, or pressed in several panes, makes one.
    """
    if attempt is None:
        return True
    return abs(now - attempt.at) >= (MINUTE_MS if attempt.cause == "rate-limited" else FORCED_GAP_MS)


def is_due(
    current: list[Window], ended: list[Window], attempt: Attempt | None, now: int, is_busy: Callable[[], bool]
) -> bool:
    """Whether to probe an account, given its windows and its last attempt. `is_busy` tells if it had a call lately."""
    if attempt and attempt.cause in NO_PLAN and all(window.checked_at <= attempt.at for window in current):
        return False  # a probe may cost such a login money, so it waits for the user, or for a sign of a plan
    if attempt and attempt.at > now + CLOCK_SLACK_MS:
        return True  # the clock was set back; the probe puts our dates right
    if attempt and attempt.cause and now < retry_at(attempt):
        return False
    heard_at = max([attempt.at if attempt else 0, *(window.checked_at for window in current)])
    if any(heard_at < window.ends_at + AFTER_RESET_MS <= now for window in ended):
        return True

    def age(window: Window) -> int:
        return IDLE_INTERVAL_MS if window.stale else now - window.checked_at

    # Turns refresh only the plan's own windows, so scoped ones go at the idle pace even while work goes on.
    oldest = max((age(window) for window in current if not window.scope), default=IDLE_INTERVAL_MS)
    if any(age(window) >= IDLE_INTERVAL_MS for window in current):
        oldest = IDLE_INTERVAL_MS
    if attempt and not attempt.cause:
        oldest = min(oldest, now - attempt.at)
    return oldest >= IDLE_INTERVAL_MS or (oldest >= BUSY_INTERVAL_MS and is_busy())
