"""One priced call in its task, and whether it paid to rebuild the prompt cache."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from msgspec import Struct

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.money import Currency
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.query.tally import Tally
from adeusage_tui.text.figures import counted

SLOW_MS = 30 * SECOND_MS
# What Anthropic keeps by default. Vendors that cache unasked report no lifetime, and keep about this or longer.
SHORT_CACHE_MS = 5 * MINUTE_MS
_SMALLEST_CACHE = 1024  # tokens
_LOOK_BACK = 12  # failures and other models' calls may lie between two calls that share a cache


class CallRow(Struct, eq=False, gc=False):
    """A call with its price and place. It is never changed once it has been handed out."""

    task: str
    model: str
    at: int  # when the request went out, or else `answered_at`
    answered_at: int
    tally: Tally
    rates: Rates | None
    charged: bool  # its cost is what the vendor billed
    searches: int
    context: int  # tokens in its prompt; 0 for a sum of calls
    duration_ms: int | None
    truncated: bool
    error: str
    compaction: bool
    after_compaction: bool
    prompt_in_file: int
    prompt_key: int

    turn: int = 0
    prompt: int = 0  # 0 when not known
    cache_ms: int = 0  # how long the cache that it used lasts; 0 where the files do not tell
    rebuilt: int = 0  # tokens that it paid for again because the cache had expired
    rebuild_cost: int = 0  # what those cost beyond a cache hit


FLAGS: dict[str, Callable[[CallRow], object]] = {
    "failed": attrgetter("error"),
    "truncated": attrgetter("truncated"),
    "slow": lambda row: (row.duration_ms or 0) >= SLOW_MS,
    "rebuilt": attrgetter("rebuilt"),
}


def call_notes(row: CallRow, money: Currency) -> list[str]:
    """What sets this call apart, the gravest first."""
    extra = money.show(row.rebuild_cost if row.rates else None)
    notes = (
        row.error,
        "truncated" if row.truncated else "",
        f"cache rebuilt +{extra}" if row.rebuilt else "",
        "compaction" if row.compaction else "after compaction" if row.after_compaction else "",
        f"sum of {counted(row.tally.calls, 'call')}" if row.tally.calls > 1 else "",
    )
    return [note for note in notes if note]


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
