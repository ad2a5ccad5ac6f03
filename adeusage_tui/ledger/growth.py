"""Turns sums that their source revises in place into calls that hold their growth.

The ledger keeps what each sum had reached at each moment. Those totals merge like any row, and a call's counts are
always the step from the total before it. So machines that read a sum at different moments still agree on it.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.rows import Call, RunningTotal, Sum, key_of

_COUNTS = tuple(
    name for name in RunningTotal.__struct_fields__
    if name in Call.__struct_fields__ and name not in ("key", "sum_key", "at", "version")
)  # fmt: skip
_WHOLE_OF = {"cache_write_1h": "cache_write", "reasoning": "output"}

Counts = dict[str, int]
_NOTHING: Counts = dict.fromkeys(_COUNTS, 0)


def totals_of(
    reported: Sum, stored: Sequence[RunningTotal], forgotten: Collection[int] = ()
) -> Iterator[tuple[RunningTotal, Call]]:
    """What a reading of a sum adds to its stored totals, each with the call that is to hold its growth.

    The growth is spread evenly over the source's new times, and kept as one call for each quarter of an hour.
    """
    total, reached = reported.total, _parts(reported.total)
    times = sorted(min(at, total.at) for at in reported.times if at >= EARLIEST_MS) or [total.at]
    current = [one for one in stored if one.version >= total.version]
    if current and _parts(latest := max(current, key=_recency)) == reached and latest.as_of <= total.at:
        return
    if not current:
        # A newer reader takes over the dates that it has none for, and the forgotten parts, which would else return.
        until = max((one.at for one in stored if one.key in forgotten or not reported.times), default=0)
        current = [replace(one, version=total.version) for one in stored if one.at <= until and one.at < times[-1]]
        yield from ((one, replace(total, key=one.key, sum_key=total.key, at=one.at)) for one in current)
    before = max((one for one in current if one.at < times[-1]), key=lambda one: one.at, default=None)
    start = _parts(before) if before else _NOTHING
    # No more times than new calls: any others belong to calls that were counted before their own time was written.
    new_times = [at for at in times if not before or at > before.at][-max(reached["calls"] - start["calls"], 1) :]
    ends = {at // QUARTER_MS: (at, number) for number, at in enumerate(new_times, 1)}
    for at, number in ends.values():
        parts = {name: start[name] + (reached[name] - start[name]) * number // len(new_times) for name in _COUNTS}
        key, is_between = key_of(f"{total.key}@{at}"), number < len(new_times)
        yield (
            RunningTotal(key, total.key, at, total.at, is_between, total.version, **_joined(parts)),
            replace(total, key=key, sum_key=total.key, at=at),
        )


def growth_of(totals: Iterable[RunningTotal]) -> dict[int, Counts]:
    """The counts of one sum's calls, by their keys. They add up to its latest total, also where that is lower."""
    in_order = sorted(totals, key=lambda total: total.at)
    if not in_order:
        return {}
    latest = max(in_order, key=_recency)
    ceiling, reached = _parts(latest), []
    for total in reversed(in_order):
        if total.at < latest.at:
            # An older reader's figures are not believed: its calls keep nothing, and the newer one's hold it all.
            own = _parts(total) if total.version == latest.version else None
            ceiling = {name: min(ceiling[name], own[name]) for name in _COUNTS} if own else ceiling
            reached.append(ceiling if own else None)
        else:
            reached.append(ceiling)
    steps = [_NOTHING]
    for parts in reversed(reached):
        steps.append(parts or steps[-1])
    return {
        total.key: _joined({name: after[name] - before[name] for name in _COUNTS})
        for total, (before, after) in zip(in_order, pairwise(steps), strict=True)
    }


def _recency(total: RunningTotal) -> tuple[int, ...]:
    """Orders totals by how far they are believed: the newer reader's, then the later reading."""
    return total.version, total.as_of, total.at


def _parts(row: Call | RunningTotal) -> Counts:
    """A row's counts without overlap, such as output less reasoning, so that no step has a part above its whole."""
    counts = {name: getattr(row, name) for name in _COUNTS}
    return counts | {whole: max(counts[whole] - counts[part], 0) for part, whole in _WHOLE_OF.items()}


def _joined(parts: Counts) -> Counts:
    """The reverse of `_parts`: counts in which each whole includes its part again."""
    return parts | {whole: parts[whole] + parts[part] for part, whole in _WHOLE_OF.items()}
