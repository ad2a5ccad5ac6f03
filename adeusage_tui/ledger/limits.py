"""The history of limit readings, the newest facts about each CLI folder, and the alerts already given."""

from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from sqlite3 import Connection
from typing import NamedTuple

from adeusage_tui.core.clock import END_OF_TIME, MINUTE_MS, WEEK_MS
from adeusage_tui.core.readings import (
    ALL_LISTED,
    BLOCKED,
    CLAUDE_CAPS,
    LISTED,
    LOGIN,
    PLAN,
    SPARK,
    SPEND_CAP,
    Attempt,
    Fact,
    Reading,
)
from adeusage_tui.core.rivals import CLOCK_SLACK_MS
from adeusage_tui.core.windows import window_id

_ATTEMPT = "probe"
_LAST_SEEN = "seen:"  # and a plan or a login: when the folder last had it
_RECENT_ROWS = 40  # enough to tell two limits that take turns from one that was reset
_UNDER_WAY_MS = MINUTE_MS  # a call that was sent before a refusal may be answered this much later
_OF_SERIES = """
    SELECT first_at, last_at, used, nullif(resets_at, 0), name, source FROM readings INDEXED BY readings_by_time
    WHERE root = ? AND scope = ? AND duration_ms = ?
"""


class _Series(NamedTuple):
    """The readings that one folder has of one window."""

    root: int
    scope: str
    duration_ms: int  # 0 when not known


def store_readings(db: Connection, root: int, readings: Collection[Reading]) -> None:
    # Format 1 took the side model's readings for the main limit's. They move once their files are read again.
    db.executemany(
        """
        DELETE FROM readings WHERE root = ? AND scope = '' AND duration_ms = ? AND resets_at = ? AND used = ?
            AND source = 'event' AND first_at = ?
        """,
        [(root, r.duration_ms or 0, r.resets_at or 0, r.used, r.at) for r in readings if r.scope == SPARK],
    )
    db.executemany(
        """
        INSERT INTO readings (root, scope, duration_ms, resets_at, used, source, name, first_at, last_at)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8)
        ON CONFLICT (root, scope, duration_ms, resets_at, used, source) DO UPDATE SET
            name = max(name, excluded.name),
            first_at = min(first_at, excluded.first_at),
            last_at = max(last_at, excluded.last_at)
        """,
        [(root, r.scope, r.duration_ms or 0, r.resets_at or 0, r.used, r.source, r.name, r.at) for r in readings],
    )


def store_facts(db: Connection, root: int, facts: Iterable[Fact]) -> None:
    # Codex repeats its facts with every reading, so only the last of each value is worth a statement.
    latest = {(fact.name, fact.value): fact for fact in sorted(facts, key=attrgetter("at"))}
    db.executemany(
        """
        INSERT INTO facts (root, name, value, at) VALUES (?, ?, ?, ?)
        ON CONFLICT (root, name) DO UPDATE SET value = excluded.value, at = excluded.at
        WHERE (excluded.at, excluded.value) > (at, value)
        """,
        [(root, *fact) for fact in _with_last_seen(latest.values())],
    )


def replace_facts(db: Connection, root: int, facts: Iterable[Fact]) -> None:
    """Stores facts that were learned just now, and so are the newest whatever the clock did."""
    query = "INSERT OR REPLACE INTO facts (root, name, value, at) VALUES (?, ?, ?, ?)"
    db.executemany(query, [(root, *fact) for fact in _with_last_seen(facts)])


def _with_last_seen(facts: Iterable[Fact]) -> Iterator[Fact]:
    """The facts, and for each plan or login one more that says when it was last seen.

    Files are read in any order, so that is how a change of plan or login is found.
    """
    for fact in facts:
        yield fact
        if fact.name in (PLAN, LOGIN) and fact.value:
            yield Fact(f"{_LAST_SEEN}{fact.name}:{fact.value.lower()}", fact.name, fact.at)


def fresh_start(db: Connection, root: int) -> int:
    """The last moment at which a folder had another plan or login than now, or 0. Nothing up to then counts."""
    query = """
        SELECT ifnull(max(seen.at), 0) FROM facts AS seen
        JOIN facts AS present ON present.root = seen.root AND present.name = seen.value
        WHERE seen.root = ?1 AND seen.name > ?2 AND seen.name < ?2 || '~' AND seen.at < present.at
            AND present.value != '' AND seen.name != ?2 || present.name || ':' || lower(present.value)
    """
    return int(db.execute(query, (root, _LAST_SEEN)).fetchone()[0])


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
    """The recent readings of each window that the present login and plan have, for `merged_windows`."""
    newest = f"AND last_at BETWEEN ? AND ? ORDER BY last_at DESC LIMIT {_RECENT_ROWS}"
    horizon, found = now + CLOCK_SLACK_MS, []
    for root in roots:
        since = fresh_start(db, root) + 1
        for series in _series_of(db, root):
            own = _readings_of(db, series, newest, since, horizon) + _readings_of(
                db, series, newest, horizon + 1, END_OF_TIME
            )
            listings = (fact_of(db, [root], name) for name in (ALL_LISTED, LISTED + series.scope))
            listed_at = max((fact.at for fact in listings if fact and fact.at <= horizon), default=0)
            if any(reading.at >= listed_at for reading in own) and not _is_lifted(db, root, max(own), now):
                found += [reading for reading in own if reading.at >= since]
    return found


def _is_lifted(db: Connection, root: int, reading: Reading, now: int) -> bool:
    """Whether the reading stops all work, yet a call was answered since. No turn reports that a block has ended."""
    is_stop = reading.scope in (BLOCKED, SPEND_CAP) and reading.used >= 1
    holds = (reading.resets_at or reading.at + WEEK_MS) > now
    return is_stop and holds and has_call_between(db, root, reading.at + _UNDER_WAY_MS, now, answered=True)


def readings_since(db: Connection, roots: Iterable[int], window: str, since: int) -> list[Reading]:
    """The first and the last sighting of each of a window's values under the present plan, oldest first."""
    found = []
    for root in roots:
        start = fresh_start(db, root)
        for series in _series_of(db, root):
            if window_id(series.scope, series.duration_ms) == window:
                found += [r for r in _readings_of(db, series, "AND last_at >= ?", since) if r.at > start]
    return sorted(found, key=lambda reading: (reading.at, reading.used))


def _readings_of(db: Connection, series: _Series, condition: str, *values: int) -> list[Reading]:
    rows = db.execute(f"{_OF_SERIES} {condition}", (*series, *values))
    scope = CLAUDE_CAPS.get(series.scope, series.scope)
    return [
        Reading(at, used, resets_at, series.duration_ms or None, scope, name, source)
        for first_at, last_at, used, resets_at, name, source in rows
        for at in {first_at, last_at}
    ]


def has_call_between(db: Connection, root: int, start: int, end: int, answered: bool = False) -> bool:
    query = "SELECT 1 FROM calls CROSS JOIN origins ON origins.id = origin WHERE at BETWEEN ? AND ? AND root = ?"
    return db.execute(f"{query} AND output >= ? LIMIT 1", (start, end, root, answered)).fetchone() is not None


def _series_of(db: Connection, root: int) -> Iterator[_Series]:
    """Each scope and length that has readings. Seeking from one to the next costs the same after years."""

    def first(condition: str, *values: object) -> _Series | None:
        query = f"SELECT root, scope, duration_ms FROM readings WHERE root = ? {condition}"
        row = db.execute(f"{query} ORDER BY scope, duration_ms LIMIT 1", (root, *values)).fetchone()
        return _Series(*row) if row else None

    series = first("")
    while series:
        yield series
        longer = first("AND scope = ? AND duration_ms > ?", series.scope, series.duration_ms)
        series = longer or first("AND scope > ?", series.scope)


def was_given(db: Connection, key: str, at: int, tolerance_ms: int) -> bool:
    """Whether an alert was given for the window that `at` names.

    A CLI reports one reset a little differently each time.
    """
    query = "SELECT 1 FROM alerts WHERE key = ? AND at >= ?"
    return db.execute(query, (key, at - tolerance_ms)).fetchone() is not None


def claim(db: Connection, key: str, at: int, tolerance_ms: int) -> bool:
    """Notes an alert as given, and returns True to the one caller that may give it. Needs a write transaction."""
    if was_given(db, key, at, tolerance_ms):
        return False
    db.execute("INSERT OR REPLACE INTO alerts VALUES (?, ?)", (key, at))
    return True
