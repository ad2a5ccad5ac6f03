"""Which alerts have been given, so that panes and restarts do not repeat them."""

from sqlite3 import Connection


def was_given(db: Connection, key: str, at: int, tolerance_ms: int) -> bool:
    """`at` tells one window from the next. A CLI reports the same reset a little differently each time."""
    row = db.execute("SELECT at FROM alerts WHERE key = ?", (key,)).fetchone()
    return row is not None and row[0] >= at - tolerance_ms


def claim(db: Connection, key: str, at: int, tolerance_ms: int) -> bool:
    """True for the one caller that may give the alert. Needs a write transaction."""
    if was_given(db, key, at, tolerance_ms):
        return False
    db.execute("INSERT OR REPLACE INTO alerts VALUES (?, ?)", (key, at))
    return True
