"""The one entry point for Python programs."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack, cast, get_args

from msgspec import to_builtins

from adeusage_tui.contracts.agents import Agent
from adeusage_tui.contracts.context import Context
from adeusage_tui.contracts.limits import LimitsSnapshot
from adeusage_tui.contracts.savings import Saving
from adeusage_tui.contracts.summary import Summary, SummaryRequest
from adeusage_tui.contracts.tasks import Task, task_with_calls
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.places import Places
from adeusage_tui.documents.summary import SummaryResolution
from adeusage_tui.live.poller import poll_limits
from adeusage_tui.query.filters import FIELDS, FilterArguments, MoreFilterArguments, NameOrNames
from adeusage_tui.query.grouping import parse_groupings
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, add_up
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.board import agent_document, agents_of
from adeusage_tui.reports.context.documents import context_answer, context_document
from adeusage_tui.reports.limits.snapshot import limits_snapshot
from adeusage_tui.reports.savings.documents import saving_document
from adeusage_tui.reports.savings.savings import savings_of
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.calls import calls_of, filtered_calls
from adeusage_tui.reports.tasks.documents import call_document, flat_tasks, task_document
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.usage.summary import summary_of
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.workspace import Overrides, Workspace

T = TypeVar("T")

USAGE_PROVIDERS: tuple[str, ...] = tuple(SOURCES)


class Usage:
    """What the user's coding agents cost. Every question first reads what is new in the transcripts.

    With `home`, the CLIs' folders, the config and the ledger are all beneath that folder, and the environment
    is ignored.
    """

    def __init__(self, home: str | os.PathLike[str] | None = None, *, offline: bool = False) -> None:
        places = Places.of_user() if home is None else Places.under(Path(home).absolute())
        offline = offline or Places.of_user().downloads_off
        self._workspace = Workspace(places, Overrides(offline=offline))

    def scan(self) -> None:
        self._workspace.catch_up()
        self._workspace.back_up()

    @property
    def warnings(self) -> list[str]:
        """Why the last answer may be short of the truth: skipped lines, an unreadable folder, a full disk."""
        return self._workspace.shown_warnings()

    def summary(
        self,
        request: SummaryRequest | None = None,
        *,
        period: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        resolution: SummaryResolution = "day",
        by: str | Sequence[str] | None = None,
        time_zone: str | None = None,
        accounts: NameOrNames = None,
        machines: NameOrNames = None,
        **more: Unpack[MoreFilterArguments],
    ) -> Summary:
        """The summary that a request asks for, or else that of a period, by default `30d`.

        `by` names one or two groupings, such as `"client,month"`, whose rows come as `groups`.
        """
        filters: FilterArguments = {"accounts": accounts, "machines": machines, **more}
        if request is not None:
            if resolution != "day" or any(one is not None for one in (period, from_, to, time_zone, *filters.values())):
                raise InputError("give either a request or keyword arguments")
            from_, to, resolution, time_zone = request.from_, request.to, request.resolution, request.time_zone
            filters = cast(FilterArguments, request.model_dump(include=set(FIELDS), by_alias=False))
        if resolution not in get_args(SummaryResolution):
            raise InputError(f"unknown resolution {resolution!r}; use hour or day")
        asked = Request.parse(period, from_, to, time_zone, "30d", **filters)
        groupings = [] if by is None else parse_groupings(by)
        document = self._ask(lambda view: summary_of(view, asked, resolution, groupings))
        return Summary.model_validate(to_builtins(document))

    def limits(
        self, *, probe: bool = True, accounts: NameOrNames = None, providers: NameOrNames = None
    ) -> LimitsSnapshot:
        """How much of each plan is left. With `probe`, the installed CLIs are asked too if their readings are old."""
        self.scan()
        if probe:
            poll_limits(self._workspace)
        asked = Request.parse(accounts=accounts, providers=providers)
        snapshot = self._workspace.ask(lambda view: limits_snapshot(view, asked.filters_in(view)))
        return LimitsSnapshot.model_validate(to_builtins(snapshot))

    def tasks(
        self,
        *,
        period: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        time_zone: str | None = None,
        top: int | None = None,
        accounts: NameOrNames = None,
        machines: NameOrNames = None,
        **more: Unpack[MoreFilterArguments],
    ) -> list[Task]:
        """Every task of the trees with a call in the period, by default all time. `top` keeps that many trees."""
        filters: FilterArguments = {"accounts": accounts, "machines": machines, **more}
        if top is not None and not (isinstance(top, int) and top > 0):
            raise InputError(f"top must be a whole number above 0, not {top!r}")
        asked = Request.parse(period, from_, to, time_zone, **filters)
        return [self._public_task(one.node, one.spent) for one in self._ask(lambda view: flat_tasks(view, asked, top))]

    def task(self, id: str, **filters: Unpack[FilterArguments]) -> Task:
        """One task, by its id or a unique prefix of it. Filters narrow its `calls`, `all_calls` and `in_period`."""
        asked = Request.parse(**filters)

        def find(view: LedgerView) -> tuple[TaskNode, Tally | None]:
            node, kept = find_task(view, id), asked.filters_in(view)
            if not kept.in_force():
                return node, None
            return node, add_up([row.tally for row in filtered_calls(view, calls_of(view, node, whole=True), kept)])

        return self._public_task(*self._ask(find), asked)

    def context(
        self,
        task: str | None = None,
        *,
        period: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        time_zone: str | None = None,
        **filters: Unpack[FilterArguments],
    ) -> Context:
        """What filled the context and what each part cost: in a period, by default `30d`, or in a task's whole tree."""
        asked = Request.parse(period, from_, to, time_zone, "30d" if task is None else "all", **filters)
        document = self._ask(lambda view: context_document(context_answer(view, asked, task).parts))
        return Context.model_validate(to_builtins(document))

    def savings(
        self,
        *,
        period: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        time_zone: str | None = None,
        **filters: Unpack[FilterArguments],
    ) -> list[Saving]:
        """What would have saved money in a period, by default `30d`, largest first. They overlap: do not add them."""
        asked = Request.parse(period, from_, to, time_zone, "30d", **filters)
        found = self._ask(lambda view: savings_of(view, asked))
        return [Saving.model_validate(to_builtins(saving_document(saving))) for saving in found.savings]

    def agents(self, **filters: Unpack[FilterArguments]) -> list[Agent]:
        """The main threads that are alive or were in the last hour, those that need the user first."""
        asked = Request.parse(**filters)
        agents, now = self._ask(lambda view: (agents_of(view, asked.filters_in(view)), view.now))
        return [Agent.model_validate(to_builtins(agent_document(agent, now))) for agent in agents]

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, question: Callable[[LedgerView], T]) -> T:
        self.scan()
        return self._workspace.ask(question)

    def _public_task(self, node: TaskNode, in_period: Tally | None, narrowed_by: Request | None = None) -> Task:
        def read_calls(whole: bool) -> list[dict[str, Any]]:
            def read(view: LedgerView) -> list[CallRow]:
                rows = calls_of(view, node, whole=whole)
                return filtered_calls(view, rows, narrowed_by.filters_in(view)) if narrowed_by else rows

            return [to_builtins(call_document(row)) for row in self._workspace.ask(read)]

        return task_with_calls(to_builtins(task_document(node, in_period)), read_calls)
