"""What a token or a cost is put down to, and how sure that is."""

from functools import cache
from typing import NamedTuple

from msgspec import Struct

from adeusage_tui.core.safe_text import Masker, unmasked
from adeusage_tui.documents.context import Accuracy as Accuracy
from adeusage_tui.documents.context import PartKind

COSTS_ONLY = ("generation", "rebuild", "fees")  # the kinds that are no part of a prompt
CAUSES = {
    "idle": "the cache had expired",
    "model": "the model or its settings changed",
    "tools": "the tools changed",
    "system": "the system prompt changed",
    "rewind": "the conversation was rewound",
    "compaction": "after a compaction",
    "fork": "at the start of a fork",
    "turn-start": "at the start of a turn",
    "mid-turn": "within a turn",
    "uncached": "no cache was in use",
    "tail": "the prompt's uncached end",
}
UNMARKED_CAUSES = ("uncached", "tail")  # nothing that had been cached was lost
MCP_PREFIX = "mcp:"  # of the name of a server's part of the base prompt


class Label(NamedTuple):
    kind: PartKind
    name: str = ""  # empty also where a private name was withheld


class Attribution(Struct, eq=False, frozen=True, gc=False):
    """A label together with how surely some tokens belong to it.

    `attribution_of` makes each one only once, so they are compared and hashed by identity, which is quick.
    """

    label: Label
    accuracy: Accuracy
    offer: Label | None  # the skill or MCP server that these tokens put on offer


@cache
def attribution_of(kind: PartKind, name: str, accuracy: Accuracy, offer: Label | None = None) -> Attribution:
    return Attribution(Label(kind, name), accuracy, offer)


_WORDS = {
    Label("base"): "Base prompt",
    Label("base", "system"): "System prompt",
    Label("base", "tools"): "Built-in tools",
    Label("memory"): "Memory files",
    Label("list", "skills"): "List of skills",
    Label("list", "mcp"): "List of MCP tools",
    Label("list"): "Other lists",
    Label("tool"): "Tool results",
    Label("mcp"): "MCP results",
    Label("skill"): "Skills",
    Label("hook"): "Hooks",
    Label("user"): "Your prompts",
    Label("output"): "Earlier answers",
    Label("output", "thinking"): "Earlier thinking",
    Label("other", "notices"): "Notices",
    Label("other", "reports"): "Background reports",
    Label("other", "summary"): "Compaction summaries",
    Label("other", "unexplained"): "Not in the transcript",
    Label("unattributed"): "Not broken down",
    Label("generation"): "Generating output",
    Label("fees"): "Web search fees",
}
_NAMED_WORDS = {"tool": "{} results", "mcp": "MCP {} results", "skill": "Skill {}", "hook": "Hook {}"}


def accuracy_text(label: Label, accuracy: Accuracy) -> str:
    """The accuracy to show. It is empty for unattributed tokens, where "exact" would suggest a known origin."""
    return "" if label.kind == "unattributed" else accuracy


def label_text(label: Label, mask: Masker = unmasked) -> str:
    """The label in words. `mask` is given the kind and the text of each private name."""
    kind, name = label
    if kind == "rebuild":
        return f"Rebuilds: {CAUSES[name]}"
    if kind == "base" and name.startswith(MCP_PREFIX):
        server = name.removeprefix(MCP_PREFIX)
        return f"MCP {mask('server', server)} definitions" if server else "MCP definitions"
    if words := _WORDS.get(label):
        return words
    shown = mask("server" if kind == "mcp" else kind, name)
    return _NAMED_WORDS[kind].format(
        shown if shown == name or kind in ("tool", "mcp") else shown.removeprefix(f"{kind} ")
    )
