"""How an OpenCode session's turn stands, by its last message."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from adeusage_tui.core.activity import Activity, Reason
from adeusage_tui.sources.kit.formats import write_ahead_log
from adeusage_tui.sources.kit.looking import Look, unproven
from adeusage_tui.sources.kit.stores import open_store, tables_in
from adeusage_tui.sources.kit.times import epoch_ms_or_zero

# The time of a session's last message, and the word that ends a turn if it has one. The later table is that of 2.x.
_ENDS = {
    "message": """coalesce(iif(json_extract(data, '$.error.name') = 'MessageAbortedError', 'interrupted', NULL),
        iif(json_type(data, '$.error') = 'object', 'failed', NULL), json_extract(data, '$.finish'))""",
    "session_message": "iif(type = 'idle', json_extract(data, '$.outcome'), NULL)",
}
_REASONS: dict[str | None, Reason] = {
    "stop": "turn-ended",
    "succeeded": "turn-ended",
    "interrupted": "interrupted",
    "failed": "error",
}


def read(folder: Path, sessions: Collection[str], look: Look) -> dict[str, Activity]:
    found: dict[str, Activity] = {}
    for path in look.files(folder, ".db") if sessions else ():
        with suppress(OSError, sqlite3.Error):
            found |= _last_messages(path, frozenset(sessions), (look.stamp(path), look.stamp(write_ahead_log(path))))
    return found


@lru_cache(8)
def _last_messages(path: Path, sessions: frozenset[str], _stamps: object) -> dict[str, Activity]:
    found = {}
    with open_store(path, _ENDS) as store:
        for table in sorted(tables_in(store) & _ENDS.keys()):
            last = f"FROM {table} WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 1"
            for session in sessions:
                for at, end in store.execute(f"SELECT time_created, {_ENDS[table]} {last}", (session,)):
                    found[session] = unproven(_REASONS.get(end, "mid-turn"), epoch_ms_or_zero(at))
    return found
