"""The calls whose counts or dates are known to be inexact."""

from sqlite3 import Connection
from typing import NamedTuple


class InexactCalls(NamedTuple):
    provider: str
    shortfall: str
    calls: int
    first_at: int
    last_at: int


def short_calls(db: Connection) -> list[InexactCalls]:
    """Each CLI's calls whose cost is a lower bound, summed by their shortfall."""
    return _summed(db, "shortfall != ''", "shortfall")


def undated_calls(db: Connection) -> list[InexactCalls]:
    """Each CLI's calls for which its files have no time."""
    return _summed(db, "approximate_date", "''")


def _summed(db: Connection, where: str, shortfall: str) -> list[InexactCalls]:
    if not db.execute(f"SELECT 1 FROM call_types WHERE {where}").fetchone():
        return []
    query = f"""
        SELECT provider, {shortfall}, sum(calls), min(at), max(at)
        FROM calls CROSS JOIN call_types ON call_types.id = call_type
        CROSS JOIN origins ON origins.id = origin CROSS JOIN roots ON roots.id = root
        WHERE ({where}) AND calls AND NOT shadowed GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2
    """
    return [InexactCalls(*row) for row in db.execute(query)]
