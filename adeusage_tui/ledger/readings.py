"""The history of limit readings, and the newest facts about each CLI folder."""

from collections.abc import Iterable
from sqlite3 import Connection

from adeusage_tui.core.readings import Fact, Reading


def store_readings(db: Connection, root: int, readings: Iterable[Reading]) -> None:
    db.executemany(
        """
        INSERT INTO readings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8) ON CONFLICT DO UPDATE SET
            name = max(name, excluded.name),
            first_at = min(first_at, excluded.first_at),
            last_at = max(last_at, excluded.last_at)
        """,
        [(root, r.scope, r.duration_ms or 0, r.resets_at or 0, r.used, r.source, r.name, r.at) for r in readings],
    )


def store_facts(db: Connection, root: int, facts: Iterable[Fact]) -> None:
    db.executemany(
        """
        INSERT INTO facts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value, at = excluded.at
        WHERE (excluded.at, excluded.value) > (at, value)
        """,
        [(root, *fact) for fact in facts],
    )
