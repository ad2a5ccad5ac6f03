"""Decodes the items that are stored with a call, and guesses the tokens of each from its bytes."""

from functools import cache

from msgspec import Struct

from adeusage_tui.core import items
from adeusage_tui.documents.context import PartKind
from adeusage_tui.reports.context.labels import MCP_PREFIX, Attribution, Label, attribution_of

_FRAME_TOKENS = 20  # around each message or result
_TOKENS_EACH = {items.IMAGES: 1500, items.TOOL_REFERENCES: 900}
_OLDER_CLAUDE = ("claude-3", "-4-0", "-4-1", "-4-2025", "-4-5", "-4-6", "-4.1", "-4.5", "-4.6")
_LABELS: dict[str, tuple[PartKind, str]] = {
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
_OFFERS: dict[str, PartKind] = {items.SKILL_OFFER: "skill", items.MCP_OFFER: "mcp", items.MCP_TOOLS: "mcp"}


class ItemType(Struct, eq=False, frozen=True, gc=False):
    """A kind of item, such as the results of one tool, with its attribution at each accuracy."""

    exact: Attribution
    split: Attribution
    estimated: Attribution
    frame: int  # the tokens that each item takes besides its text
    is_base: bool


@cache
def item_type_of(letter: str, name: str) -> ItemType | None:
    """The type of the items that are stored under this letter and name. None for a letter that marks no item."""
    if letter not in _LABELS:
        return None
    (kind, pattern), name = _LABELS[letter], items.plain_name(name)
    offer = Label(_OFFERS[letter], name) if letter in _OFFERS else None
    exact, split, estimated = (
        attribution_of(kind, pattern.format(name), how, offer) for how in ("exact", "split", "estimated")
    )
    return ItemType(exact, split, estimated, 0 if offer or kind == "base" else _FRAME_TOKENS, kind == "base")


@cache
def bytes_per_token(model: str) -> float:
    """How many bytes make one of a model's tokens, as measured on large tool results.

    Claude's tokens became smaller with Opus 4.7.
    """
    if "claude" not in model:
        return 3.8
    return 3.0 if any(mark in model for mark in _OLDER_CLAUDE) else 2.3


class Arrivals(Struct, gc=False):
    """The items that entered a context between two calls."""

    item_types: list[ItemType]
    weights: list[int]  # guessed tokens, one for each of `item_types`
    base: dict[ItemType, int] | None = None  # the bytes of each part of the base prompt, if the call tells them
    marks: dict[str, int] | None = None  # the entries that are no items, such as a rewind, by their letters


def arrivals_of(stored_items: str, names: str, token_bytes: float) -> Arrivals | None:
    """The items that came before a call. None if they were not read."""
    if not stored_items or (entries := items.unpacked(stored_items, names)) is None:
        return None
    new = Arrivals([], [])
    for letter, number, name in entries:
        if item_type := item_type_of(letter, name):
            if item_type.is_base:
                new.base = new.base or {}
                new.base[item_type] = new.base.get(item_type, 0) + number
            else:
                new.item_types.append(item_type)
                new.weights.append(item_type.frame + round(number / token_bytes))
        elif letter not in _TOKENS_EACH:
            new.marks = {**(new.marks or {}), letter: number}
        elif new.weights:
            new.weights[-1] += number * _TOKENS_EACH[letter]
    return new
