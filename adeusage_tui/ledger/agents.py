"""Reads what the agents' board needs of tasks and calls."""

import os
from collections.abc import Collection
from sqlite3 import Connection, Cursor

from adeusage_tui.core.rows import Call
from adeusage_tui.ledger.calls import select_calls
from adeusage_tui.ledger.tables import IN_LIST, as_list

_OF_TASK = "+origin IN (SELECT id FROM origins WHERE task = ?)"  # `+`: a task's latest calls are found by time


def recent_sessions(db: Connection, root: int, since: int) -> set[str]:
    """A root's sessions that began or had a call after `since`. It works on every format of the ledger."""
    query = """
        SELECT session FROM tasks WHERE root = ?1 AND agent = '' AND (started_at > ?2 OR id IN (
            SELECT task FROM calls CROSS JOIN origins ON origins.id = origin WHERE at > ?2))
    """
    return {session for (session,) in db.execute(query, (root, since))}


def written_transcripts(db: Connection, since: int, until: int, most: int) -> list[str]:
    """The paths of the files with calls that were last written between two times, the latest first."""
    query = """
        SELECT path FROM files INDEXED BY files_by_yield
        WHERE expects_calls AND (calls > 0) = 1 AND modified_at BETWEEN ? AND ? ORDER BY modified_at DESC LIMIT ?
    """
    return [os.fsdecode(path) for (path,) in db.execute(query, (since, until, most))]


def call_at(db: Connection, task: str, at: int) -> Call | None:
    """The task's call with the largest prompt among those answered at that moment."""
    calls = select_calls(db, f"at = ? AND {_OF_TASK} AND NOT shadowed", (at, task))
    return max(calls, key=lambda call: call.prompt_tokens, default=None)


def last_compaction_at(db: Connection, task: str) -> int:
    query = """
        SELECT max(+at) FROM calls WHERE origin IN (SELECT id FROM origins WHERE task = ?)
        AND call_type IN (SELECT id FROM call_types WHERE compaction OR after_compaction)
    """
    return db.execute(query, (task,)).fetchone()[0] or 0


def latest_items(db: Connection, task: str, first_at: int, last_at: int) -> Cursor:
    """The packed items of a task's calls, from the latest backwards for as long as they are asked for."""
    query = f"""
        SELECT items, item_names FROM calls
        WHERE at BETWEEN ? AND ? AND {_OF_TASK} AND calls AND NOT shadowed ORDER BY at DESC
    """
    return db.execute(query, (first_at, last_at, task))


def items_before(db: Connection, before: int, most: int, besides: Collection[str]) -> list[tuple[str, str, str]]:
    """The task and packed items of the latest calls before a time, the latest first, without those machines'."""
    query = f"""
        SELECT task, items, item_names FROM calls CROSS JOIN origins ON origins.id = origin
        WHERE at < ? AND items != '' AND calls AND NOT shadowed
            AND origins.root NOT IN (SELECT id FROM roots WHERE machine {IN_LIST})
        ORDER BY at DESC LIMIT ?
    """
    return db.execute(query, (before, as_list(besides), most)).fetchall()
