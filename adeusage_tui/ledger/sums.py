"""Calls that their CLI recorded only as part of a sum."""

from sqlite3 import Connection


def summed_calls(db: Connection) -> dict[int, int]:
    """How many each root has."""
    query = "SELECT root, sum(calls) FROM calls JOIN origins ON origins.id = origin WHERE calls > 1 AND NOT shadowed"
    return dict(db.execute(f"{query} GROUP BY root"))
