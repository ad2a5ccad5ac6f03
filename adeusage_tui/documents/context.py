"""What `adeusage context --json` prints."""

from typing import Literal

from adeusage_tui.documents.base import Document

PartKind = Literal[
    # In a prompt:
    "base", "memory", "list", "tool", "mcp", "skill", "hook", "user", "output", "other", "unattributed",
    # Costs only:
    "generation", "rebuild", "fees",
]  # fmt: skip
Accuracy = Literal["exact", "split", "estimated"]


class ContextPart(Document):
    kind: PartKind
    name: str | None
    tokens: int
    cost: str | None
    accuracy: Accuracy
    exact_tokens: int


class Context(Document):
    cost: str | None
    unpriced_calls: int
    parts: list[ContextPart]
    lower_bound_calls: int = 0
