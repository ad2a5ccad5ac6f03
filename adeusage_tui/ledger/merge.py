"""The one merge behind scans and imports. Its result depends on neither order nor repetition.

Each field's rule is declared in `core.rows`. This module says which of two rows is the better for each rule.
"""

from collections.abc import Callable, Container
from functools import cache
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.core.fields import Rule, names_by_rule
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger.tables import Row

_names = cache(names_by_rule)


@cache
def _values(row_type: Any, rule: Rule) -> Callable[[Struct], Any]:
    """A function that gives a row's fields of one rule.

    It ends each rank, so that no tie is left to the order of merging.
    """
    return attrgetter(*names) if (names := _names(row_type, rule)) else lambda _: ()


def _taken(row: Struct, *rules: Rule) -> dict[str, Any]:
    """A row's values for the fields that have one of these rules."""
    return {name: getattr(row, name) for name in _names(type(row), *rules)}


def _counts(one: Row, other: Row, rank: Callable[[Row], Any]) -> dict[str, Any]:
    """The counts of the higher rank, whole. At equal ranks they are merged one by one."""
    if rank(one) != rank(other):
        return _taken(max(one, other, key=rank), Rule.HIGHEST)
    return {name: max(getattr(one, name), getattr(other, name)) for name in _names(type(one), Rule.HIGHEST)}


def _sighting_rank(call: Call, others: Container[str]) -> tuple[object, ...]:
    """Orders a call's sightings, lowest first.

    A newer reader corrects an older one, unless what it read may be a fork's copy.
    """
    return (
        (call.copied, call.secondary, call.root.machine in others),
        (-call.placed_version, call.approximate_date, call.at, call.task),
        (not call.model, not call.error, -call.duration_ms, not call.folder, not call.branch, -call.requested_at),
        (call.root, call.folder, call.branch, call.model, call.error),
        (not call.speed, not call.tier, not call.geo, call.speed, call.tier, call.geo),
        (-call.prompt, -abs(call.prompt_key), call.prompt_key, -call.after_compaction),
        _values(Call, Rule.SIGHTING)(call),
    )


def _items_rank(call: Call) -> tuple[object, ...]:
    """Orders sightings by their items, highest first.

    Items open with their version, and a fork's copy or an export may lack some, or their names.
    """
    return call.items[:1], len(call.items), bool(call.item_names), call.items, call.item_names


def merge_calls(one: Call, other: Call, others: Container[str] = ()) -> Call:
    """Counts from the newer reader, or else the final ones, or else the highest; the rest from the best sighting.

    `others` has the machines of teammates, whose sightings give way to the user's own.
    """
    if one == other:
        return one
    counts = _counts(one, other, lambda call: (call.version, not call.provisional))
    items = _taken(max(one, other, key=_items_rank), Rule.FULLEST)
    return replace(min(one, other, key=lambda call: _sighting_rank(call, others)), **counts, **items)


def merge_rows(one: Row, other: Row) -> Row:
    """Merges two rows of an extra table. If their type has a `rank`, the higher one is the better."""

    def rank(row: Struct) -> Any:
        return getattr(row, "rank", 0)

    row_type: Any = type(one)
    best = max(one, other, key=lambda row: (rank(row), _values(row_type, Rule.SIGHTING)(row)))
    return replace(best, **_counts(one, other, rank))


def merge_tasks(one: Task, other: Task, others: Container[str] = ()) -> Task:
    """Each part from the newest reader that could tell it: the links, the latest title, and where the task began."""
    if one == other:
        return one
    both = (one, other)
    sources = {name: min(both, key=_link_rank(name)) for name in _names(Task, Rule.KNOWN)}
    sources["title"] = max(both, key=_title_rank)
    sources["started_at"] = min(both, key=lambda task: _start_rank(task, others))
    merged = replace(
        sources["started_at"],
        **{name: getattr(sources[name], name) for name in _names(Task, Rule.KNOWN)},
        **_taken(sources["title"], Rule.TITLE),
        **_taken(max(both, key=lambda task: (task.user_title_at, _values(Task, Rule.USER)(task))), Rule.USER),
        version=max(one.version, other.version),
        older_versions={},
    )
    versions = {name: _version_of(task, name) for name, task in sources.items()}
    merged.older_versions = {name: given for name, given in versions.items() if given != _version_of(merged, name)}
    return merged


def _version_of(task: Task, name: str) -> int:
    """The version of the reader that gave a part, or 0 if none did.

    A file that tells a task's start also tells which links it lacks. A missing title says nothing: it may be withheld.
    """
    if name == "title" and not task.title:
        return 0
    is_told = getattr(task, name) or task.started_at or name == "started_at"
    return task.older_versions.get(name, task.version if is_told else 0)


def _link_rank(name: str) -> Callable[[Task], tuple[object, ...]]:
    return lambda task: (-_version_of(task, name), not getattr(task, name), getattr(task, name))


def _title_rank(task: Task) -> tuple[object, ...]:
    return bool(task.title), _version_of(task, "title"), task.title_order, _values(Task, Rule.TITLE)(task)


def _start_rank(task: Task, others: Container[str]) -> tuple[object, ...]:
    return (
        (not task.started_at, not task.folder, task.root.machine in others),
        (-_version_of(task, "started_at"), task.started_at, not task.branch),
        (task.root, _values(Task, Rule.SIGHTING)(task)),
    )
