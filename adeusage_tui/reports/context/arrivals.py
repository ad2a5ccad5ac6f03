"""A call's stored items, with a label and a guess at the tokens of each."""

from functools import cache

from msgspec import Struct

from adeusage_tui.core import items
from adeusage_tui.reports.context.labels import MCP_PREFIX, Kind, Label, Share, share_of

_FRAME_TOKENS = 20  # around each message or result
_TOKENS_EACH = {items.IMAGES: 1500, items.TOOL_REFERENCES: 900}
_OLDER_CLAUDE = ("claude-3", "-4-0", "-4-1", "-4-2025", "-4-5", "-4-6", "-4.1", "-4.5", "-4.6")
_LABELS: dict[str, tuple[Kind, str]] = {
    items.USER: ("user", ""),
    items.TOOL: ("tool", "{}"),
    items.MCP: ("mcp", "{}"),
    items.SKILL: ("skill", "{}"),
    items.HOOK: ("hook", "{}"),
    items.MEMORY: ("memory", ""),
    items.NOTICE: ("other", "notices"),
    items.REPORT: ("other", "reports"),
    items.SUMMARY: ("other", "summary"),
    items.KEPT_OUTPUT: ("output", ""),
    items.SKILL_OFFER: ("list", "skills"),
    items.MCP_OFFER: ("list", "mcp"),
    items.LISTING: ("list", ""),
    items.SYSTEM: ("base", "system"),
    items.BUILT_IN_TOOLS: ("base", "tools"),
    items.MCP_TOOLS: ("base", MCP_PREFIX + "{}"),
}
_OFFERS: dict[str, Kind] = {items.SKILL_OFFER: "skill", items.MCP_OFFER: "mcp", items.MCP_TOOLS: "mcp"}


class Sort(Struct, eq=False, frozen=True, gc=False):
    """What items of one letter and name are put down to, at each accuracy."""

    exact: Share
    split: Share
    estimated: Share
    frame: int  # tokens
    is_base: bool


@cache
def sort_of(letter: str, name: str) -> Sort | None:
    if letter not in _LABELS:
        return None
    (kind, pattern), name = _LABELS[letter], items.plain_name(name)
    offer = Label(_OFFERS[letter], name) if letter in _OFFERS else None
    exact, split, estimated = (
        share_of(kind, pattern.format(name), how, offer) for how in ("exact", "split", "estimated")
    )
    return Sort(exact, split, estimated, 0 if offer or kind == "base" else _FRAME_TOKENS, kind == "base")


@cache
def bytes_per_token(model: str) -> float:
    """Medians of large tool results. Claude's tokens became smaller with Opus 4.7."""
    if "claude" not in model:
        return 3.8
    return 3.0 if any(mark in model for mark in _OLDER_CLAUDE) else 2.3


class Arrivals(Struct, gc=False):
    """What came between two calls."""

    sorts: list[Sort]
    weights: list[int]  # guessed tokens, one for each of `sorts`
    base: dict[Sort, int] | None = None  # bytes, if the call tells them
    marks: dict[str, int] | None = None  # the other entries, by their letters


def arrivals_of(stored_items: str, names: str, token_bytes: float) -> Arrivals | None:
    """None if the call's items are not known."""
    if not stored_items or (entries := items.unpacked(stored_items, names)) is None:
        return None
    new = Arrivals([], [])
    for letter, number, name in entries:
        if sort := sort_of(letter, name):
            if sort.is_base:
                new.base = new.base or {}
                new.base[sort] = new.base.get(sort, 0) + number
            else:
                new.sorts.append(sort)
                new.weights.append(sort.frame + round(number / token_bytes))
        elif letter not in _TOKENS_EACH:
            new.marks = {**(new.marks or {}), letter: number}
        elif new.weights:
            new.weights[-1] += number * _TOKENS_EACH[letter]
    return new
