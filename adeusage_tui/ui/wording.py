"""Tasks, money and times as the pages word them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from adeusage_tui.core.activity import Activity
from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from adeusage_tui.core.money import Currency
from adeusage_tui.core.zones import local_time
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.tally import Tally
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.states import agent_states
from adeusage_tui.reports.tasks.nodes import UNKNOWN_MODEL, TaskNode, role_name, short_task_name, task_name
from adeusage_tui.reports.tasks.running import TaskState
from adeusage_tui.text.agents import state_label
from adeusage_tui.text.dates import short_day
from adeusage_tui.text.figures import basis_text, short_count, short_span
from adeusage_tui.text.money import known_cost, shown_cost
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.state import Mask
from adeusage_tui.ui.widgets.agent_state import state_ink, state_mark, warmth_ink


class Wording(NamedTuple):
    """All that a page needs to put an answer into words. It is made together with the answer, off the UI thread."""

    now: int
    zone: ZoneInfo
    money: Currency
    accounts: Mapping[str, Account]
    has_machines: bool
    mask: Mask
    model_ink: Callable[[str], str]
    agents: Mapping[str, Activity]  # by task

    @classmethod
    def of(cls, view: LedgerView, mask: Mask, model_ink: Callable[[str], str]) -> Self:
        has_machines, agents = len(view.machines()) > 1, {state.task: state.activity for state in agent_states(view)}
        return cls(view.now, view.zone, view.currency, view.accounts(), has_machines, mask, model_ink, agents)

    def state(self, node: TaskNode) -> Line:
        """What a task's agent is doing, if it is one."""
        activity = self.agents.get(node.id)
        return [Span(state_label(activity, self.now, self.zone), state_ink(activity))] if activity else []

    def name(self, node: TaskNode, *, short: bool = False) -> str:
        masked = replace(node, title=self.mask("task", node.title), branch=self.mask("branch", node.branch))
        return (short_task_name if short else task_name)(masked, self.zone)

    def task(self, node: TaskNode, *, ink: str = "", short: bool = False) -> Line:
        """The task's name: a main thread's after its project, a sub-agent's after its role."""
        line = state_mark(self.agents.get(node.id))
        if node.parent or node.agent:
            line += [Span(role_name(node), "accent"), Span(" · ", "faint")]
        else:
            line += [Span(self.project(node), "accent"), Span(" · ", "faint")]
        line.append(Span(self.name(node, short=short), ink or ("" if node.title else "muted")))
        return [*line, Span(" (fork)", "muted")] if node.forked_from and not node.agent else line

    def project(self, node: TaskNode) -> str:
        return self.mask("project", node.project.name)

    def model(self, model: str) -> Line:
        if not model:
            return [Span(UNKNOWN_MODEL, "faint")]
        return [Span("■ ", self.model_ink(model)), Span(model.removeprefix("claude-"))]

    def owner(self, node: TaskNode) -> str:
        account = self.accounts.get(node.account)
        label = account.label if account else node.account
        return f"{label} on {self.mask('machine', node.machine)}" if self.has_machines else label

    def cost(self, tally: Tally, decimals: int | None = None) -> str:
        return shown_cost(tally, self.money, decimals)

    def amount(self, tally: Tally) -> float | None:
        """The cost as a number for a spreadsheet."""
        cost = known_cost(tally)
        return None if cost is None else self.money.sheet_amount(cost)

    def moment(self, at: int, seconds: bool = False) -> str:
        time, today = local_time(at, self.zone), day_of(self.now, self.zone)
        clock = f"{time:%H:%M:%S}" if seconds else f"{time:%H:%M}"
        return clock if time.date() == today else f"{short_day(time.date(), today)} {clock}"

    def ago(self, at: int) -> str:
        age = self.now - at
        if age < MINUTE_MS:
            return "now"
        if age < DAY_MS:
            return f"{short_span(age if age < HOUR_MS else age - age % HOUR_MS)} ago"
        return short_day(day_of(at, self.zone), day_of(self.now, self.zone))

    def context(self, state: TaskState | None) -> str:
        return short_count(state.context) if state and state.context else ""

    def warmth(self, state: TaskState | None) -> Line:
        """How much longer the cache lasts."""
        if not state or not state.warm_until:
            return []
        return [Span(state.warmth(self.now), warmth_ink(state.warm_until - self.now))]

    def cache(self, state: TaskState) -> Line:
        warmth = self.warmth(state)
        return warmth and [Span("cache warm " if state.is_warm(self.now) else "cache ", "muted"), *warmth]


def how_known(basis: str) -> Line:
    return [Span(basis_text(basis), "muted")]


def figure(value: str, label: str, ink: str = "bold") -> Line:
    return [Span(value, ink), Span(f" {label}", "muted")]


def count_of(count: int, noun: str) -> Line:
    return figure(f"{count:,}", noun if count == 1 else f"{noun}s")
