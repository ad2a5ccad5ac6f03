"""What each agent is doing."""

from adeusage_tui.contracts.base import Contract, Dollars
from adeusage_tui.core.activity import State


class ToolRun(Contract):
    """Calls in a row that each took in the result of one and the same tool."""

    tool: str
    """The tool's name, or its MCP server's."""
    length: int
    """How many such calls there have been."""
    usual: int
    """The length that 99 in 100 of the user's earlier runs stayed within."""


class Agent(Contract):
    """A main thread that is alive, or was in the last hour."""

    task: str
    """Its task's id. Until its first call, `tasks` does not list it."""
    provider: str
    """The CLI."""
    account: str
    """The account's id."""
    session: str
    """The CLI's own id for the session."""
    state: State
    """What it is doing; `unknown` where the evidence cannot tell."""
    reason: str | None
    """More about the state, such as `permission`, `question`, `turn-ended`, `error` or `limit`. Others may be added."""
    since: int | None
    """When the state began or, without proof of life, the last sign of it, in epoch milliseconds."""
    context_tokens: int | None
    """The tokens in its context at its last call."""
    context_window: int | None
    """How many tokens its context can hold; null when that is not known."""
    cost_per_hour_usd: float | None
    """Its cost and its sub-agents' in the last ten minutes, per hour; null when no price is known."""
    title: str | None
    """The task's title."""
    folder: str | None
    """The folder that it works in."""
    resets_at: int | None
    """When the limit that stopped it resets, in epoch milliseconds."""
    context_used: float | None
    """The share of its context that is used, from 0 to 1, as its CLI counts that."""
    cost: Dollars | None
    """Its cost so far with its sub-agents', in exact dollars; null when no price is known."""
    cost_is_partial: bool
    """Whether the true cost may be higher, as when some calls have no price."""
    cache_warm_until: int | None
    """When its prompt cache expires, in epoch milliseconds: an estimate unless the vendor reports a lifetime."""
    cooling_cost_usd: float | None
    """How much more its next call costs after the cache has expired; null without a warm cache or a price."""
    long_run: ToolRun | None
    """A run of one tool that is going on, and is long for this user."""
    burns_fast: bool
    """Whether its cost per hour is far above this user's usual."""
