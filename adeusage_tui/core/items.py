"""What entered a conversation before a call, as the two short texts that the ledger keeps with that call.

`items` is a version and then a letter and a number for each entry, as in `1 t4554 t2254 i1`. `item_names` has a name
for each entry of a named kind, as in `Bash|Read`. The names are private, so the sizes must make sense without them.
"""

import re
from functools import lru_cache

from adeusage_tui.core.fields import MAX_TEXT

VERSION = "1"  # of the rules by which items are read. Of two sightings the higher wins.

# What was sent. The number is the bytes of its text.
USER = "u"
TOOL = "t"  # a result, named by its tool
MCP = "m"  # a result, named by its server
SKILL = "k"
HOOK = "h"  # named by its event
MEMORY = "y"
NOTICE = "n"
REPORT = "g"  # from a sub-agent or a command that ran in the background
SUMMARY = "s"
KEPT_OUTPUT = "o"  # the model's earlier words, kept by a compaction or copied into a fork
SKILL_OFFER = "a"  # a skill's lines in the list of skills
MCP_OFFER = "b"  # a server's instructions, and its lines in the list of deferred tools
LISTING = "l"  # the rest of such lists

# The base prompt, given at the start, after a compaction and whenever it changes.
SYSTEM = "S"
BUILT_IN_TOOLS = "T"
MCP_TOOLS = "D"  # named by their server

# More about the entry before. The number is a count.
IMAGES = "i"
TOOL_REFERENCES = "r"

# About the answer before this call. The number is the bytes of its text and tool calls.
THOUGHT = "V"  # it also held thinking, for which there is no count
UNCOUNTED = "U"  # its output count is not the final one

# About this call.
START = "B"  # nothing came before it in its conversation
FOLLOWS = "F"  # it opens a turn, and so may be a fork's first; the number is the time of the call before it
REWIND = "R"
MISS = "C"  # the number is an index into `MISS_REASONS`

MISS_REASONS = ("", "system_changed", "tools_changed", "messages_changed", "model_changed")
NAMED = frozenset((TOOL, MCP, SKILL, HOOK, SKILL_OFFER, MCP_OFFER, MCP_TOOLS))

Entry = tuple[str, int, str]  # a letter, its number, and a name or ""

_is_a_name = re.compile(r"[\w.:@-]{1,100}").fullmatch
_is_known = re.compile(VERSION + r"(?: [A-Za-z][0-9]{1,15})*").fullmatch


@lru_cache(1024)
def plain_name(name: str) -> str:
    """The name if it is safe to store, or else "". A model may put a path or a sentence where a name belongs."""
    return name if _is_a_name(name) else ""


@lru_cache(1024)
def tool_label(tool: str) -> tuple[str, str]:
    """The letter and name for a tool's results. Both CLIs call an MCP server's tools `mcp__SERVER__TOOL`."""
    if tool.startswith("mcp__"):
        return MCP, plain_name(tool[5:].partition("__")[0])
    return TOOL, plain_name(tool)


def packed(entries: list[Entry], keeps_names: bool = True) -> tuple[str, str]:
    """The entries as a call's `items` and `item_names`. Their names must have passed `plain_name`."""
    if len(entries) == 1:  # as in most calls
        letter, number, name = entries[0]
        return f"{VERSION} {letter}{number}", name if keeps_names else ""
    items, names = VERSION, []
    for letter, number, name in entries:
        items = f"{items} {letter}{number}"
        if letter in NAMED:
            names.append(name)
    item_names = "|".join(names) if keeps_names else ""
    if len(items) > MAX_TEXT or len(item_names) > MAX_TEXT:
        return packed(_fewer(entries), keeps_names)
    return items, item_names


def _fewer(entries: list[Entry]) -> list[Entry]:
    """A shorter list, for entries that are too many to store.

    Those of one letter and name are added up or, if none repeats, the smaller half lose their names.
    """
    sums: dict[tuple[str, str], int] = {}
    for letter, number, name in entries:
        sums[letter, name] = sums.get((letter, name), 0) + number
    if len(sums) < len(entries):
        return [(letter, number, name) for (letter, name), number in sums.items()]
    by_size = sorted(entries, key=lambda entry: entry[1])
    return [(letter, number, name * (2 * rank > len(entries))) for rank, (letter, number, name) in enumerate(by_size)]


def unpacked(items: str, item_names: str) -> list[Entry] | None:
    """The entries of a call. None where no items were read, or they are in a form that this release does not know."""
    if not _is_known(items):
        return None
    entries, names = [], item_names.split("|")
    for word in items.split()[1:]:
        letter = word[0]
        entries.append((letter, int(word[1:]), names.pop(0) if letter in NAMED and names else ""))
    return entries
