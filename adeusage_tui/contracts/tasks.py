"""Tasks and their calls."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, PlainSerializer, PrivateAttr

from adeusage_tui.contracts.base import Contract
from adeusage_tui.contracts.totals import Totals
from adeusage_tui.core.errors import AdeusageError

Dollars = Annotated[Decimal, PlainSerializer(lambda amount: f"{amount:f}", return_type=str, when_used="json")]


class Call(Contract):
    """One model call. It never holds a prompt or a response."""

    model: str
    """The model that answered; empty when the files name none."""
    turn: int
    """Its place in its task, from 1."""
    input_tokens: int
    """Uncached input only."""
    output_tokens: int
    cache_creation_tokens: int
    cache_read_tokens: int
    cost: Dollars | None
    """Exact dollars. Null only when the price is unknown."""
    duration_ms: int | None
    """Null when the files cannot tell."""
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


class TaskSums(Contract):
    totals: Totals
    cost: Dollars | None
    """Exact dollars of the priced calls. Null when no call with usage has a price."""
    unpriced_calls: int
    failed: int


class _CallLists:
    """Read once, when first used. It is no part of a task's value: all are equal, and a pickled one is empty."""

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
    parent: str | None
    """Null for a main thread, and for a sub-agent whose parent has not been read."""
    forked_from: str | None
    provider: str
    account: str
    session: str
    """The CLI's own id of the session."""
    agent: str | None
    """The CLI's own id of the sub-agent."""
    role: str | None
    title: str | None
    folder: str | None
    branch: str | None
    """The git branch of its latest call."""
    started_at: int
    ended_at: int
    """The time of the last call in its tree."""
    own: TaskSums
    """Over its own calls, for its whole life."""
    all: TaskSums
    """Over its own calls and those of every task beneath it."""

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
    """`read_calls` is told whether the whole tree's are wanted."""
    task = Task.model_validate(document)
    task._call_lists = _CallLists(read_calls)
    return task
