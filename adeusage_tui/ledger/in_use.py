"""The places and models that calls name, which is what filters can match."""

from sqlite3 import Connection


def sample_origins(db: Connection, after_id: int) -> list[int]:
    """The id of the latest origin for each CLI folder, working folder and branch, among those above `after_id`."""
    query = """
        SELECT max(origins.id) FROM origins LEFT JOIN tasks ON tasks.id = task WHERE origins.id > ?
        GROUP BY origins.root, origins.folder, origins.branch, tasks.folder, tasks.branch
    """
    return [row[0] for row in db.execute(query, (after_id,))]


def models(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT model FROM call_types")]
