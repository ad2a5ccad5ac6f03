"""Finds the tool results whose usage only repeats that of child sessions, which have files of their own."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from adeusage_tui.sources.kit.records import neighbour_lines
from adeusage_tui.sources.kit.times import epoch_ms_or_zero
from adeusage_tui.sources.pi.records import Line, call_name


class _Spent(NamedTuple):
    """What a child's own answers add up to."""

    started_at: int
    input: int
    output: int


def parent_file(child: Path, parent_session: str | None) -> Path | None:
    """The file of a child's parent, if any. A child lies beside it, or beneath a folder of its name."""
    above = [folder.with_name(f"{folder.name}.jsonl") for folder in child.parents[:3] if folder.name]
    beside = [child.parent / PureWindowsPath(parent_session).name] if parent_session else []
    with suppress(OSError, ValueError):
        return next((path for path in (*above, *beside) if path.is_file()), None)
    return None


def repeated_results(parent: Path) -> Iterator[str]:
    """The names of a session's tool results that a child equals, or that the children started for them cover."""
    children: list[_Spent] | None = None
    asked_at = 0
    for line in neighbour_lines(parent, Line, b'"usage"'):
        if not (line.message and (usage := line.message.usage) and (at := epoch_ms_or_zero(line.timestamp))):
            continue
        if line.message.role == "assistant":
            asked_at = at
            continue
        children = list(_children(parent)) if children is None else children
        earlier = [child for child in children if child.started_at <= at and (child.input or child.output)]
        own = [child for child in earlier if child.started_at >= asked_at]
        covered = sum(child.input for child in own) >= usage.input and sum(c.output for c in own) >= usage.output
        if (own and covered) or any((child.input, child.output) == (usage.input, usage.output) for child in earlier):
            yield call_name(line, usage)


def _children(parent: Path) -> Iterator[_Spent]:
    beneath = set(parent.with_suffix("").rglob("*.jsonl"))
    for path in {*parent.parent.glob("*.jsonl"), *beneath}:
        for header in islice(neighbour_lines(path, Line), 1):
            names_it = PureWindowsPath(header.parent_session or "").name == parent.name
            if header.type == "session" and (names_it or path in beneath):
                yield _spent_in(path, epoch_ms_or_zero(header.timestamp))


def _spent_in(child: Path, started_at: int) -> _Spent:
    own = (line for line in neighbour_lines(child, Line, b'"usage"') if epoch_ms_or_zero(line.timestamp) >= started_at)
    counts = [usage for line in own if (usage := line.usage or (line.message and line.message.usage))]
    return _Spent(started_at, sum(usage.input for usage in counts), sum(usage.output for usage in counts))
