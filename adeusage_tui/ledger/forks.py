"""Hides a fork's copies of calls that have no id. A call and its copies share an `echo`.

Such a call's key is `echo ^ key_of(task)`, which also finds the tombstone of a forgotten original.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from sqlite3 import Connection
from typing import NamedTuple

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.rows import key_of
from adeusage_tui.ledger.meta import mark_changed
from adeusage_tui.ledger.tables import IN_LIST, as_list
from adeusage_tui.ledger.tombstones import forgotten_keys


class _Sighting(NamedTuple):
    at: int
    task: str
    key: int
    shadowed: int


def hide_copies(db: Connection, touched_tasks: Collection[str]) -> None:
    """Decides anew which calls are copies, in every family of forks that holds one of these tasks."""
    origin_of = _family_links(db, touched_tasks)
    if not origin_of:
        return
    family = as_list({*origin_of, *origin_of.values()})
    read = {row[0] for row in db.execute(f"SELECT id FROM tasks WHERE started_at AND id {IN_LIST}", (family,))}
    ancestors = defaultdict(set, {task: _ancestors(task, origin_of) for task in origin_of})
    by_echo = defaultdict(list)
    columns = "echo, at, task, key, shadowed FROM origins JOIN calls ON origin = origins.id"
    for echo, *row in db.execute(f"SELECT {columns} WHERE echo AND task {IN_LIST}", (family,)):
        by_echo[echo].append(_Sighting(*row))

    def copies(one: _Sighting, other: _Sighting) -> bool:
        """Whether `one` is a copy of `other`."""
        descends, precedes = other.task in ancestors[one.task], one.task in ancestors[other.task]
        if descends != precedes:
            return descends
        # Relatives can make equal calls of their own. They copied it only if a common ancestor is unread.
        related = descends or bool((ancestors[one.task] & ancestors[other.task]) - read)
        return related and one.task != other.task and other < one

    def keys_above(echo: int, one: _Sighting) -> Iterator[int]:
        """The keys that this call would have in each task that its own was forked from."""
        return (echo ^ key_of(ancestor) for ancestor in ancestors[one.task])

    every = [(echo, one) for echo, sightings in by_echo.items() for one in sightings]
    forgotten = forgotten_keys(db, (key for sighting in every for key in keys_above(*sighting)))

    def is_copy(echo: int, one: _Sighting) -> bool:
        of_forgotten = bool(forgotten) and not forgotten.isdisjoint(keys_above(echo, one))
        return of_forgotten or any(copies(one, other) for other in by_echo[echo])

    flipped = [one for echo, one in every if is_copy(echo, one) != one.shadowed]
    db.executemany("UPDATE calls SET shadowed = NOT shadowed WHERE key = ?", [(one.key,) for one in flipped])
    mark_changed(db, (one.at // QUARTER_MS for one in flipped))


def _family_links(db: Connection, tasks: Collection[str]) -> dict[str, str]:
    """For each fork that is related to one of these tasks, the task that it was forked from."""
    query = f"""
        SELECT id, forked_from FROM tasks WHERE forked_from != '' AND id {IN_LIST}
        UNION SELECT id, forked_from FROM tasks WHERE forked_from != '' AND forked_from {IN_LIST}
    """
    origin_of: dict[str, str] = {}
    seen, frontier = set(tasks), set(tasks)
    while frontier:
        origin_of.update(db.execute(query, (as_list(frontier),) * 2))
        frontier = {*origin_of, *origin_of.values()} - seen
        seen |= frontier
    return origin_of


def _ancestors(task: str, origin_of: dict[str, str]) -> set[str]:
    found: set[str] = set()
    while task in origin_of and origin_of[task] not in found:
        task = origin_of[task]
        found.add(task)
    return found
