"""One priced call in its task, and whether it paid to rebuild the prompt cache."""

from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct

from adeusage_tui.core.clock import HOUR_MS, SECOND_MS
from adeusage_tui.core.money import Currency
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.query.tally import Tally
from adeusage_tui.reports.context.labels import CAUSES
from adeusage_tui.reports.context.walk import SHORT_CACHE_MS as SHORT_CACHE_MS
from adeusage_tui.text.figures import counted

SLOW_MS = 30 * SECOND_MS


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
    sent_again: int = 0  # tokens that had been sent before, and were not read from the cache
    rebuilt: int = 0  # the same, but 0 unless they show that the cache was lost
    rebuild_cost: int = 0  # what those cost beyond a cache hit
    cause: str = ""  # a key of `CAUSES`
    approximate_date: bool = False
    approximate_cost: bool = False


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
        "lower bound" if row.tally.lower_bound else "",
        f"cache rebuilt +{extra} ({CAUSES[row.cause]})" if row.rebuilt else "",
        "compaction" if row.compaction else "after compaction" if row.after_compaction else "",
        f"sum of {counted(row.tally.calls, 'call')}" if row.tally.calls > 1 else "",
        "approximate cost" if row.approximate_cost else "",
        "approximate date" if row.approximate_date else "",
    )
    return [note for note in notes if note]


def written_cache_ms(tally: Tally) -> int:
    """The lifetime of what these calls wrote to the cache, or 0 if they wrote nothing."""
    return HOUR_MS if tally.cache_write_1h else SHORT_CACHE_MS if tally.cache_write else 0
