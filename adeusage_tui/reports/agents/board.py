"""Each agent with its context, cost and cache."""

from typing import NamedTuple

from adeusage_tui.core.activity import Activity, Fill
from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, quarter_end
from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Task
from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.documents import agents as documents
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.origins import Origin
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.habits import FAST_BURN_FACTOR, ToolRun, high_burn, if_unusual, latest_run
from adeusage_tui.reports.agents.states import AgentState, agent_states, states_in
from adeusage_tui.reports.tasks.nodes import TaskNode, walk
from adeusage_tui.reports.tasks.running import TaskState, state_of
from adeusage_tui.reports.tasks.tree import task_node, trees_with
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.text.money import exact_cost_text, known_cost

AGENT_RATE_MS = 10 * MINUTE_MS
_RUN_GOES_ON_MS = 2 * MINUTE_MS  # a sub-agent without a call for longer may have finished


class Agent(NamedTuple):
    task: str
    session: str
    origin: Origin
    title: str
    model: str
    activity: Activity
    fill: Fill
    spent: Tally  # with its sub-agents, over its whole life
    lately: Tally  # likewise, in the last `AGENT_RATE_MS`
    last_call: TaskState | None
    long_run: ToolRun | None = None
    high_burn: int | None = None  # what is high for this user, set only if the agent is far above that

    @property
    def cost_per_hour(self) -> int:
        return self.lately.cost * HOUR_MS // AGENT_RATE_MS


def agents_of(view: LedgerView, filters: Filters = NO_FILTERS) -> list[Agent]:
    """The user's agents, those that need them first."""
    if not (states := agent_states(view)):
        return []
    cells = view.cells(view.now - AGENT_RATE_MS, quarter_end(view.now), NO_FILTERS.own())
    lately = grouped(cells, lambda cell: cell.origin.session)
    nodes = {state.task: _node_of(view, state) for state in states}
    last_calls = view.memo.for_each("last calls", list(filter(None, nodes.values())), lambda one: state_of(view, one))
    agents = []
    for state in states:
        last_call = last_calls[node] if (node := nodes[state.task]) else None
        agents.append(_agent(view, state, last_call, total_of(lately.get(state.task, ()))))
    agents = filters.own().keep(agents)
    at_work = {agent.task: _at_work(view, agent) for agent in agents}
    members = [member for own in at_work.values() for member in own]
    runs = view.memo.for_each("tool runs", members, lambda member: latest_run(view, member))
    return [_marked(view, agent, [runs[member] for member in at_work[agent.task]]) for agent in agents]


def open_tasks(view: LedgerView, filters: Filters) -> list[TaskState]:
    """The last calls of the agents that are open and have made one."""
    return [agent.last_call for agent in agents_of(view, filters) if agent.last_call and agent.activity.is_open]


def pane_of(view: LedgerView, task: str) -> str | None:
    """The id of the tmux pane that shows an agent, if that is certain."""
    look = Look(view.places, view.now, for_panes=True)
    pid = next((state.activity.window_pid for state in states_in(view, look) if state.task == task), 0)
    return pane.id if pid and (pane := look.pane_of(pid)) else None


def agent_document(agent: Agent, now: int) -> documents.Agent:
    activity, fill, last = agent.activity, agent.fill, agent.last_call
    warm = last if last and last.is_warm(now) else None
    return documents.Agent(
        task=agent.task,
        provider=agent.origin.provider,
        account=agent.origin.account,
        session=cli_id_of(agent.session),
        state=activity.state,
        reason=activity.reason,
        since=activity.since or None,
        context_tokens=fill.tokens or None,
        context_window=fill.window or None,
        cost_per_hour_usd=None if known_cost(agent.lately) is None else agent.cost_per_hour / UNITS_PER_USD,
        title=agent.title or None,
        folder=agent.origin.folder or None,
        resets_at=activity.resets_at or None,
        context_used=fill.used,
        cost=exact_cost_text(agent.spent),
        cost_is_partial=agent.spent.is_partial,
        cache_warm_until=warm.warm_until if warm else None,
        cooling_cost_usd=warm.cooling_cost / UNITS_PER_USD if warm and warm.cooling_cost is not None else None,
        long_run=documents.ToolRun(*agent.long_run) if agent.long_run else None,
        burns_fast=agent.high_burn is not None,
    )


def _node_of(view: LedgerView, state: AgentState) -> TaskNode | None:
    """The task tree behind an agent. None before its first call."""
    if node := task_node(view, state.task):
        return node
    if state.activity.state != "unknown":
        return None
    # A call log may name tasks of its own, and no main thread.
    cells = view.cells(state.activity.since, state.activity.since + 1)
    return next(iter(trees_with(view, [cell for cell in cells if cell.origin.session == state.task])), None)


def _agent(view: LedgerView, state: AgentState, last_call: TaskState | None, lately: Tally) -> Agent:
    node, activity = last_call.task if last_call else None, state.activity
    known = view.tasks().get(node.id if node else state.task) or Task(state.task, state.session)
    folder = (node.folder if node else known.folder) or activity.folder
    origin = view.origin_of(Task(known.id, folder=folder, branch=(node or known).branch, root=state.root))
    fill = activity.fill
    if fill.tokens is None and last_call:
        fill = fill._replace(tokens=last_call.context)
    elif last_call and 2 * (fill.tokens or 0) < last_call.context:
        last_call = last_call._replace(warm_until=0)  # compacted since: the next call will not send what is cached
    model, spent = (node.model, node.all) if node else ("", Tally())
    title = known.user_title or known.title
    return Agent(known.id, state.session, origin, title, model, activity, fill, spent, lately, last_call)


def _at_work(view: LedgerView, agent: Agent) -> list[TaskNode]:
    """The tasks in which a run of one tool may still be going on."""
    if not agent.last_call or not (agent.activity.state in ("working", "unknown") and agent.lately.calls):
        return []
    top = agent.last_call.task
    busy = [child for child in top.children if view.now - child.ended_at < _RUN_GOES_ON_MS]
    return [top, *(node for _, node in walk(busy) if view.now - node.answered_at < _RUN_GOES_ON_MS)]


def _marked(view: LedgerView, agent: Agent, runs: list[ToolRun]) -> Agent:
    """The agent with its unusually long run of one tool and its unusually high cost per hour, if it has them."""
    long_run = max(filter(None, (if_unusual(view, run) for run in runs)), key=lambda run: run.length, default=None)
    high = high_burn(view) if agent.lately.cost and agent.activity.state != "ended" else None
    is_fast = high is not None and agent.cost_per_hour > FAST_BURN_FACTOR * high
    return agent._replace(long_run=long_run, high_burn=high if is_fast else None)
