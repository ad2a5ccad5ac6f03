"""The few groups into which charts and tables gather the parts of a context."""

from collections.abc import Iterable
from typing import NamedTuple

from adeusage_tui.documents.context import PartKind
from adeusage_tui.query.tally import grouped
from adeusage_tui.reports.context.labels import Accuracy, Label
from adeusage_tui.reports.context.parts import Part

REBUILDS = "Cache rebuilds"
UNATTRIBUTED = "Not broken down"
# In the order in which they are stacked.
GROUPS: dict[str, tuple[PartKind, ...]] = {
    "Base prompt": ("base", "list"),
    "Memory, skills etc.": ("memory", "skill", "hook", "other"),
    "Your prompts": ("user",),
    "Tool results": ("tool",),
    "MCP results": ("mcp",),
    "Earlier output": ("output",),
    "Generating output": ("generation", "fees"),
    REBUILDS: ("rebuild",),
    UNATTRIBUTED: ("unattributed",),
}
_GROUP_OF_KIND = {kind: name for name, kinds in GROUPS.items() for kind in kinds}
_MOSTLY_KNOWN = 10  # a group is called estimated once one part in this many of its cost is


class PartGroup(NamedTuple):
    name: str
    cost: int
    tokens: int
    accuracy: Accuracy
    parts: list[Part]  # most expensive first


def group_of(label: Label) -> str:
    return _GROUP_OF_KIND[label.kind]


def part_groups(parts: Iterable[Part]) -> list[PartGroup]:
    """The parts gathered into their groups, most expensive first."""
    groups = [
        PartGroup(name, sum(part.cost for part in own), sum(part.tokens for part in own), _accuracy(own), own)
        for name, own in grouped(parts, lambda part: group_of(part.label)).items()
    ]
    return sorted(groups, key=lambda group: -group.cost)


def _accuracy(parts: list[Part]) -> Accuracy:
    if all(part.accuracy == "exact" for part in parts):
        return "exact"
    estimated = sum(part.cost for part in parts if part.accuracy == "estimated")
    return "estimated" if _MOSTLY_KNOWN * estimated >= sum(part.cost for part in parts) else "split"
