"""What `adeusage tasks --json` and `adeusage calls --json` list."""

from adeusage_tui.documents.base import Document, Totals
from adeusage_tui.documents.context import ContextPart


class Call(Document):
    model: str
    turn: int
    input_tokens: int
    output_tokens: int
    cache_creation_tokens: int
    cache_read_tokens: int
    cost: str | None
    duration_ms: int | None
    truncated: bool
    error: str | None
    at: str
    task: str
    prompt: int | None
    calls: int
    rebuilt_tokens: int
    context: dict[str, int] | None = None
    parts: list[ContextPart] | None = None
    lower_bound: bool = False


class TaskSums(Document):
    totals: Totals
    cost: str | None
    unpriced_calls: int
    failed: int
    lower_bound_calls: int = 0


class Task(Document):
    id: str
    parent: str | None
    forked_from: str | None
    provider: str
    account: str
    session: str
    agent: str | None
    role: str | None
    title: str | None
    folder: str | None
    branch: str | None
    started_at: int
    ended_at: int
    own: TaskSums
    all: TaskSums
    in_period: TaskSums | None
