"""One priced call in its task, and the `calls --json` document."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from msgspec import Struct

from adeusage_tui.core.clock import SECOND_MS
from adeusage_tui.core.money import Currency
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.query.tally import Tally
from adeusage_tui.text.dates import iso_time as iso_time  # deprecated
from adeusage_tui.text.figures import counted
from adeusage_tui.text.figures import duration_text as duration_text  # deprecated
from adeusage_tui.text.money import cost_text

SLOW_MS = 30 * SECOND_MS


class CallRow(Struct, eq=False, gc=False):
    """Never changed once it has been handed out."""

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


def call_document(row: CallRow) -> dict[str, Any]:
    tally = row.tally
    return {
        "model": row.model,
        "turn": row.turn,
        "inputTokens": tally.input,
        "outputTokens": tally.output,
        "cacheCreationTokens": tally.cache_write,
        "cacheReadTokens": tally.cache_read,
        "cost": cost_text(tally),
        "durationMs": row.duration_ms,
        "truncated": row.truncated,
        "error": row.error or None,
        "at": iso_time(row.at),
        "task": row.task,
        "prompt": row.prompt or None,
        "calls": tally.calls or 1,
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
