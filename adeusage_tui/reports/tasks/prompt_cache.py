"""How long a task's prompt cache lasts, and which calls paid to rebuild it."""

from collections.abc import Sequence

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.tasks.call_rows import CallRow

# What Anthropic keeps by default. Vendors that cache unasked report no lifetime, and keep about this or longer.
SHORT_CACHE_MS = 5 * MINUTE_MS
_SMALLEST_CACHE = 1024  # tokens
_LOOK_BACK = 12  # failures and other models' calls may lie between two calls that share a cache


def written_cache_ms(tally: Tally) -> int:
    """The lifetime of what these calls wrote to the cache, or 0 if they wrote nothing."""
    return HOUR_MS if tally.cache_write_1h else SHORT_CACHE_MS if tally.cache_write else 0


def mark_rebuild(row: CallRow, earlier: Sequence[CallRow]) -> None:
    """Fills in the row's cache fields from the calls before it in its task."""
    before = _last_on_same_context(row, earlier)
    row.cache_ms = written_cache_ms(row.tally) or (before.cache_ms if before else 0)
    if before is None or row.at - before.at <= (before.cache_ms or SHORT_CACHE_MS) or row.tally.calls != 1:
        return
    tally, cached = row.tally, before.tally.cache_read + before.tally.cache_write
    if cached and not before.cache_ms:
        cached = before.context  # an unasked cache keeps the whole prompt
    cached = min(cached, before.context, row.context)
    lost = min(cached - tally.cache_read, tally.cache_write or tally.input)
    if lost < _SMALLEST_CACHE or 2 * lost < cached:
        return
    row.rebuilt = lost
    if rates := row.rates:
        for_an_hour = min(lost, tally.cache_write_1h)
        paid = rates.cost(0, 0, lost, for_an_hour, 0, 0) if tally.cache_write else lost * rates.input
        row.rebuild_cost = max(paid - lost * rates.cache_read, 0)


def _last_on_same_context(row: CallRow, earlier: Sequence[CallRow]) -> CallRow | None:
    if row.after_compaction or not row.context:
        return None
    for back in range(1, min(len(earlier), _LOOK_BACK) + 1):
        before = earlier[-back]
        if before.context and before.model == row.model:
            return before
        if before.after_compaction:
            break
    return None
