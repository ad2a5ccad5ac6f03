"""The history of limit readings, the newest facts about each CLI folder, and the alerts already given."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from adeusage_tui.core.readings import Attempt, Fact, Reading
from adeusage_tui.core.windows import CLOCK_SLACK_MS, window_id

_ATTEMPT = "probe"
_COLUMNS = "used, nullif(resets_at, 0), nullif(duration_ms, 0), scope, name, source"
_OF_GAUGE = "FROM readings INDEXED BY readings_by_time WHERE root = ? AND scope = ? AND duration_ms = ?"


def store_readings(db: Connection, root: int, readings: Iterable[Reading]) -> None:
    db.executemany(
        """
        INSERT INTO readings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8)
        ON CONFLICT (root, scope, duration_ms, resets_at, used, source) DO UPDATE SET
            name = max(name, excluded.name),
            first_at = min(first_at, excluded.first_at),
            last_at = max(last_at, excluded.last_at)
        """,
        [(root, r.scope, r.duration_ms or 0, r.resets_at or 0, r.used, r.source, r.name, r.at) for r in readings],
    )


def store_facts(db: Connection, root: int, facts: Iterable[Fact]) -> None:
    db.executemany(
        """
        INSERT INTO facts VALUES (?, ?, ?, ?)
        ON CONFLICT (root, name) DO UPDATE SET value = excluded.value, at = excluded.at
        WHERE (excluded.at, excluded.value) > (at, value)
        """,
        [(root, *fact) for fact in facts],
    )


def replace_facts(db: Connection, root: int, facts: Iterable[Fact]) -> None:
    """For what was learned just now, which is the newest whatever the clock did."""
    db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)", [(root, *fact) for fact in facts])


def fact_of(db: Connection, roots: Iterable[int], name: str) -> Fact | None:
    query = "SELECT name, value, at FROM facts WHERE root = ? AND name = ?"
    facts = [Fact(*row) for root in roots for row in db.execute(query, (root, name))]
    return max(facts, key=lambda fact: fact.at, default=None)


def drop_facts(db: Connection, root: int, prefix: str, before: int) -> None:
    db.execute("DELETE FROM facts WHERE root = ? AND name GLOB ? AND at < ?", (root, f"{prefix}*", before))


def store_attempt(db: Connection, root: int, attempt: Attempt) -> None:
    replace_facts(db, root, [Fact(_ATTEMPT, f"{attempt.failures} {attempt.cause}", attempt.at)])


def last_attempt(db: Connection, roots: Iterable[int]) -> Attempt | None:
    if (fact := fact_of(db, roots, _ATTEMPT)) is None:
        return None
    failures, _, cause = fact.value.partition(" ")
    return Attempt(fact.at, cause, int(failures))


def latest_readings(db: Connection, roots: Iterable[int], now: int) -> list[Reading]:
    """Each gauge's newest reading and, where that is dated after now, the newest that is not."""
    query = f"SELECT last_at, {_COLUMNS} {_OF_GAUGE} AND last_at <= ? ORDER BY last_at DESC, used DESC LIMIT 1"
    found: list[Reading] = []
    for gauge in _gauges(db, roots):
        found += [Reading(*row) for row in db.execute(query, (*gauge, 2**62))]
        if found[-1].at > now + CLOCK_SLACK_MS:
            found += [Reading(*row) for row in db.execute(query, (*gauge, now + CLOCK_SLACK_MS))]
    return found


def readings_since(db: Connection, roots: Iterable[int], window: str, since: int) -> list[Reading]:
    """The first and the last sighting of each of a window's values, oldest first."""
    query = f"SELECT first_at, last_at, {_COLUMNS} {_OF_GAUGE} AND last_at >= ?"
    found = [
        Reading(at, *row[2:])
        for gauge in _gauges(db, roots)
        if window_id(*gauge[1:]) == window
        for row in db.execute(query, (*gauge, since))
        for at in set(row[:2])
    ]
    return sorted(found, key=lambda reading: (reading.at, reading.used))


def has_call_between(db: Connection, root: int, start: int, end: int) -> bool:
    query = "SELECT 1 FROM calls CROSS JOIN origins ON origins.id = origin WHERE at BETWEEN ? AND ? AND root = ?"
    return db.execute(f"{query} LIMIT 1", (start, end, root)).fetchone() is not None


def _gauges(db: Connection, roots: Iterable[int]) -> Iterator[tuple[int, str, int]]:
    """Each root, scope and length that has readings. Seeking from one to the next costs the same after years."""
    first = "SELECT root, scope, duration_ms FROM readings WHERE root = ? {} ORDER BY scope, duration_ms LIMIT 1"
    for root in roots:
        gauge = db.execute(first.format(""), (root,)).fetchone()
        while gauge:
            yield gauge
            gauge = (
                db.execute(first.format("AND scope = ? AND duration_ms > ?"), gauge).fetchone()
                or db.execute(first.format("AND scope > ?"), gauge[:2]).fetchone()
            )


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
