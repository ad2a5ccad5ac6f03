"""Tasks and their calls."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from pydantic import AwareDatetime, Field, PrivateAttr

from adeusage_tui.contracts.base import Contract, Dollars, is_none
from adeusage_tui.contracts.context import ContextPart
from adeusage_tui.contracts.totals import Totals
from adeusage_tui.core.errors import AdeusageError


class Call(Contract):
    """One model call. It never holds a prompt or a response."""

    model: str
    """The model that answered; empty when the files name none."""
    turn: int
    """Its place in its task, from 1."""
    input_tokens: int
    """Uncached input only."""
    output_tokens: int
    """Output tokens, with reasoning."""
    cache_creation_tokens: int
    """Input tokens that were written to the prompt cache."""
    cache_read_tokens: int
    """Input tokens that were read from the prompt cache."""
    cost: Dollars | None
    """Exact dollars. Null only when the price is unknown."""
    duration_ms: int | None
    """The call's wall time. Null when the files cannot tell."""
    truncated: bool
    """The answer hit its token ceiling."""
    error: str | None
    """A status and a kind, such as `429 rate_limit_error`."""
    at: AwareDatetime
    """When the request went out or, where the files cannot tell, when its answer began."""
    task: str
    """The id of the task that made it."""
    prompt: int | None
    """The number of the user prompt that it answers."""
    calls: int
    """1, or more where a source records only a sum."""
    rebuilt_tokens: int = 0
    """Tokens of its prompt that had been sent before, and were not read from the cache."""
    context: dict[str, int] | None = Field(default=None, exclude_if=is_none)
    """With `--context`: its prompt's tokens by kind, or by `tool:NAME`, `mcp:SERVER` and `skill:NAME`."""
    parts: tuple[ContextPart, ...] | None = Field(default=None, exclude_if=is_none)
    """With `--context`: the parts of its cost, which add up to it."""
    lower_bound: bool = Field(default=False, exclude_if=lambda marked: not marked)
    """Whether the files hold too few of its tokens, so that its counts and cost are too low. Left out if not."""


class TaskSums(Contract):
    totals: Totals
    """The calls and their tokens."""
    cost: Dollars | None
    """Exact dollars of the priced calls. Null when no call with usage has a price."""
    unpriced_calls: int
    """The calls that `cost` lacks, because their price is unknown."""
    failed: int
    """The calls that ended in an error."""
    lower_bound_calls: int = Field(default=0, exclude_if=lambda count: not count)
    """The calls of which the files hold too few tokens, so that the sums are too low. Left out if there is none."""


class _CallLists:
    """A task's calls, read when first used. No part of its value: all are equal, and a pickled one is empty."""

    def __init__(self, read: Callable[[bool], list[dict[str, Any]]] | None = None) -> None:
        self._read = read
        self._lists: dict[bool, tuple[Call, ...]] = {}

    def get(self, whole: bool) -> tuple[Call, ...]:
        if self._read is None:
            raise AdeusageError("this task was not read from a ledger, so it has no calls to list")
        if whole not in self._lists:
            self._lists[whole] = tuple(map(Call.model_validate, self._read(whole)))
        return self._lists[whole]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _CallLists)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _CallLists, ()


class Task(Contract):
    """A session's main thread, or a sub-agent beneath the task that started it."""

    id: str
    """Unique among all CLIs, and never changes."""
    parent: str | None
    """The id of the task that started it. Null for a main thread, and where that task has not been read."""
    forked_from: str | None
    """The id of the task whose history it began with, if any."""
    provider: str
    """The CLI's id, such as `claude`."""
    account: str
    """The id of the account that it ran on."""
    session: str
    """The CLI's own id of the session."""
    agent: str | None
    """The CLI's own id of the sub-agent."""
    role: str | None
    """The kind of sub-agent, such as `Explore`."""
    title: str | None
    """The user's name for it, or else the CLI's title. Null without one, or when the config turns titles off."""
    folder: str | None
    """The working folder in which it began."""
    branch: str | None
    """The git branch of its latest call."""
    started_at: int
    """When it began, in epoch milliseconds."""
    ended_at: int
    """The time of the last call in its tree."""
    own: TaskSums
    """The sums over its own calls, for its whole life."""
    all: TaskSums
    """The sums over its own calls and those of every task beneath it."""
    in_period: TaskSums | None = None
    """The part of `all` that lies in the period and filters asked for. Null only in a document of an older release."""

    _call_lists: _CallLists = PrivateAttr(default_factory=_CallLists)

    @property
    def calls(self) -> Sequence[Call]:
        """Its own calls, in order."""
        return self._call_lists.get(whole=False)

    @property
    def all_calls(self) -> Sequence[Call]:
        """Its own calls and those of every task beneath it, in order."""
        return self._call_lists.get(whole=True)


def task_with_calls(document: dict[str, Any], read_calls: Callable[[bool], list[dict[str, Any]]]) -> Task:
    """A task that can list its calls. `read_calls` is told whether the whole tree's are wanted."""
    task = Task.model_validate(document)
    task._call_lists = _CallLists(read_calls)
    return task
