"""What `agents --json` prints."""

from adeusage_tui.core.activity import State
from adeusage_tui.documents.base import Document


class ToolRun(Document):
    tool: str
    length: int
    usual: int


class Agent(Document):
    task: str
    provider: str
    account: str
    session: str
    state: State
    reason: str | None
    since: int | None
    context_tokens: int | None
    context_window: int | None
    cost_per_hour_usd: float | None
    title: str | None
    folder: str | None
    resets_at: int | None
    context_used: float | None
    cost: str | None
    cost_is_partial: bool
    cache_warm_until: int | None
    cooling_cost_usd: float | None
    long_run: ToolRun | None
    burns_fast: bool
