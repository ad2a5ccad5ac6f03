"""Measures what enters a conversation, for the readers that can tell. `core.items` says what is kept of it."""

import re
from collections import Counter
from collections.abc import Iterable

from adeusage_tui.core import items
from adeusage_tui.core.items import Entry

Label = tuple[str, str]  # what an entry's bytes are put down to: its letter and its name

_listed = re.compile(r"^- ([\w.:@-]+?)(?:: .*)?$", re.MULTILINE).finditer


def size_of(text: str) -> int:
    """A text's size in bytes of UTF-8."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def listed_names(text: str) -> list[tuple[str, str]]:
    """Each name in a list whose lines read `- name: description`, with its line."""
    return [(match[1], match[0]) for match in _listed(text)]


def offer_entries(letter: str, offers: Iterable[tuple[str, str]], whole: int) -> list[Entry]:
    """The entries for a list of `whole` bytes: one for each name, with the size of its texts, and one for the rest."""
    sizes: Counter[str] = Counter()
    for name, text in offers:
        sizes[items.plain_name(name)] += size_of(text) + 1
    rest = max(whole - sizes.total(), 0)
    return [*((letter, size, name) for name, size in sizes.items()), (items.LISTING, rest, "")]


def nameless(entries: Iterable[Entry]) -> list[Entry]:
    return [(letter, number, "") for letter, number, _ in entries]
