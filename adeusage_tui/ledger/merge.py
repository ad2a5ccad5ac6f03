"""The one merge behind scans and imports. Its result depends on neither order nor repetition."""

from msgspec.structs import replace

from adeusage_tui.core.rows import Call, Task

_COUNTS = (
    "input",
    "cache_read",
    "cache_write",
    "cache_write_1h",
    "output",
    "reasoning",
    "calls",
    "searches",
    "largest_prompt",
    "charge",
    "truncated",
    "compaction",
    "version",
)


def _sighting_rank(call: Call) -> tuple[object, ...]:
    """Lowest is best. All after the task only breaks ties, but covers every field so that none is left to order."""
    return (
        (call.copied, call.at, call.secondary, -call.placed_version, call.task),
        (not call.model, not call.error, -call.duration_ms, not call.folder, not call.branch, -call.requested_at),
        (call.root, call.folder, call.branch, call.model, call.error),
        (not call.speed, not call.tier, not call.geo, call.speed, call.tier, call.geo),
        (-call.prompt, -abs(call.prompt_key), call.prompt_key, -call.after_compaction, call.echo),
    )


def merge_calls(one: Call, other: Call) -> Call:
    """Counts from the newer reader, or else the highest; the rest from the best sighting."""
    if one == other:
        return one
    if one.version == other.version:
        counts = {name: max(getattr(one, name), getattr(other, name)) for name in _COUNTS}
    else:
        newer = one if one.version > other.version else other
        counts = {name: getattr(newer, name) for name in _COUNTS}
    return replace(min(one, other, key=_sighting_rank), **counts)


def _known(one: str, other: str) -> str:
    return min(one, other) if one and other else one or other


def merge_tasks(one: Task, other: Task) -> Task:
    """Whatever either knows; the latest title, and the place at which the task began."""
    titled = max(one, other, key=lambda task: (bool(task.title), task.title_order, task.title))
    first = min(
        one,
        other,
        key=lambda task: (not task.started_at, not task.folder, task.started_at, not task.branch, _place(task)),
    )
    return replace(
        first,
        session=_known(one.session, other.session),
        agent=_known(one.agent, other.agent),
        parent=_known(one.parent, other.parent),
        forked_from=_known(one.forked_from, other.forked_from),
        role=_known(one.role, other.role),
        title=titled.title,
        title_order=titled.title_order,
    )


def _place(task: Task) -> tuple[object, ...]:
    return task.root, task.folder, task.branch
