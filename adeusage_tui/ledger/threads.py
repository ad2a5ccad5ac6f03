"""Reads tasks' calls with their items, to follow what each conversation held."""

from collections.abc import Collection
from operator import attrgetter
from sqlite3 import Connection

from msgspec import Struct
from msgspec.json import Decoder

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.ledger.calls import of_origins_since
from adeusage_tui.ledger.tables import as_list


class ThreadCall(Struct, array_like=True, gc=False):
    at: int
    prompt: int
    calls: int
    requested_at: int
    key: int
    origin: int
    call_type: int
    input: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    output: int
    reasoning: int
    searches: int
    largest_prompt: int
    charge: int
    sum_key: int
    prompt_key: int
    items: str
    item_names: str


_order = attrgetter("at", "prompt", "calls", "requested_at", "key")
_decode = Decoder(list[ThreadCall]).decode
_ROWS = f"'[' || ifnull(group_concat(json_array({', '.join(ThreadCall.__struct_fields__)})), '') || ']'"


def thread_calls(db: Connection, origins: Collection[int], since: int = 0) -> list[ThreadCall]:
    """The calls of these origins from `since` on, in the same order as `calls_of_origins` gives them."""
    query = f"SELECT {_ROWS} FROM calls WHERE {of_origins_since(since)}"
    (text,) = db.execute(query, (since, as_list(origins))).fetchone()
    calls = _decode(text)
    calls.sort(key=_order)
    return calls


def tasks_in_quarters(db: Connection, starts: Collection[int]) -> dict[str, int]:
    """The tasks with a call in these quarters of an hour, each with the start of the first such quarter."""
    query = f"""
        SELECT task, min(value) FROM json_each(?) CROSS JOIN calls ON at >= value AND at < value + {QUARTER_MS}
        CROSS JOIN origins ON origins.id = origin GROUP BY task
    """
    return dict(db.execute(query, (as_list(starts),)))


def tasks_answered_at(db: Connection, at: int) -> list[str]:
    query = "SELECT DISTINCT task FROM calls CROSS JOIN origins ON origins.id = origin WHERE at = ? AND NOT shadowed"
    return [task for (task,) in db.execute(query, (at,))]
