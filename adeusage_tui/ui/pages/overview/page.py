"""The overview: the agents' board beneath today's spend and the limits, to leave open in a small pane."""

from collections.abc import Callable
from operator import attrgetter
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.core.processes import tmux
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.board import Agent, pane_of
from adeusage_tui.reports.agents.states import counts_of
from adeusage_tui.reports.agents.wording import AgentWords
from adeusage_tui.reports.overview import Overview, overview_of
from adeusage_tui.reports.tasks.nodes import TaskNode, short_task_name
from adeusage_tui.text.agents import NEARLY_FULL_PERCENT
from adeusage_tui.text.dates import short_time
from adeusage_tui.text.money import exact_cost_text, known_cost, shown_cost
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.messages import Tell, send
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.overview.board import Board, board_columns, detail_lines
from adeusage_tui.ui.pages.overview.fullest_gauges import FullestGauges
from adeusage_tui.ui.pages.overview.heights import Needs, share_out
from adeusage_tui.ui.pages.overview.tiles import Tiles
from adeusage_tui.ui.shared import Asker, Question, Shared
from adeusage_tui.ui.widgets.agent_state import count_parts
from adeusage_tui.ui.widgets.canvas import FunctionCanvas
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.gauge import PACE_LEGEND, shows_pace
from adeusage_tui.ui.widgets.table import Table

_TICK_S, _TICK_WHILE_SECONDS_SHOW_S = 60, 5


class OverviewPage(Page[Overview]):
    GLOSSARY: ClassVar[dict[str, str]] = {
        "◆ ◇": "The agent asks you for permission or an answer, or is idle until its next prompt.",
        "● ✕ ○": "It works, was stopped by an error or a limit, or has ended.",
        "?": "Its CLI's files cannot tell. The line beneath the board says what is known.",
        "For": "How long it has been in that state.",
        "Context": f"The share of the model's window, with ! from {NEARLY_FULL_PERCENT}%. Without one, tokens.",
        "$/h, Cost": "The last ten minutes' cost per hour, and the cost so far. Both include its sub-agents'.",
        "Cache warm": "How much longer its prompt cache lasts. ~ marks a guess.",
        "Extra if cold": "What the next call costs extra once the cache is gone.",
        "↻ ▲": "A run of one tool that is long for you, and a cost per hour far above your usual.",
        "Month": "From the billing day. Its end is projected at the rate of the last seven days.",
        "Rate": "The cost of the last 30 minutes, per hour.",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "go_to_pane", "Go to pane", tooltip="Go to the agent's tmux pane"),
    ]

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._tiles, self._gauges = Tiles(), FullestGauges(shared.series_inks, classes="panel")
        self._board = Board([], attrgetter("task"), empty="No agent is open", id="agents", classes="panel")
        self._details = FunctionCanvas(self._draw_details, "agent-details")
        self._earlier: Table[TaskNode] = Table([], attrgetter("id"), id="earlier", classes="panel")
        self._overview: Overview | None = None

    def compose(self) -> ComposeResult:
        yield from (self._tiles, self._gauges, self._board, self._details, self._earlier)

    def question(self) -> Question[Overview]:
        request, mask = self.request, self.shared.mask
        return lambda view: overview_of(view, request.filters_in(view), mask)

    def show(self, answer: Overview) -> None:
        self._overview = answer
        self._tiles.show(answer)
        self._gauges.show(answer)
        has_mark = any(shows_pace(row) for card in answer.cards for row in card.rows)
        self._gauges.set_title("Limits", PACE_LEGEND * has_mark)
        counts = count_parts(counts_of(agent.activity for agent in answer.agents))
        self._board.set_title(" · ".join(["Agents", *(part[0].text[2:] for part in counts)]))
        self._earlier.set_title("Earlier tasks")
        self._arrange()
        self._board.show(answer.agents)
        self._earlier.set_columns(self._earlier_columns(answer))
        self._earlier.show(answer.earlier)
        self._details.redraw()
        shows_seconds = any(answer.locale.now - agent.activity.since < MINUTE_MS for agent in answer.agents)
        self.tick_s = _TICK_WHILE_SECONDS_SHOW_S if shows_seconds else _TICK_S

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if not (overview := self._overview):
            return
        border = 0 if self.screen.has_class("-short") else 2
        needs = Needs(len(overview.agents), *self._gauges.line_counts(), len(overview.earlier))
        heights = share_out(needs, *self.size, border)
        self._board.has_headings = heights.has_headings
        words = AgentWords(overview.locale, self.shared.mask)
        providers = sorted({agent.origin.provider for agent in overview.agents})
        inks = dict(zip(providers, self.shared.series_inks.for_providers(providers), strict=True))
        self._board.set_columns(board_columns(words, inks, self.size.width))
        parts: tuple[Widget, ...] = (self._tiles, self._gauges, self._board, self._details, self._earlier)
        for part, height in zip(parts, heights, strict=False):
            part.display, part.styles.height = height > 0, height

    def _draw_details(self, width: int, height: int) -> list[Line]:
        if not self._overview or not (agent := self._board.current):
            return []
        return detail_lines(agent, AgentWords(self._overview.locale, self.shared.mask), width, height)

    def _earlier_columns(self, overview: Overview) -> list[Column[TaskNode]]:
        mask, (now, zone, money) = self.shared.mask, overview.locale

        def name(task: TaskNode) -> str:
            return f"{mask('project', task.project.name)} · {mask('task', task.title) or short_task_name(task, zone)}"

        def muted(text: Callable[[TaskNode], str]) -> Callable[[TaskNode], Line]:
            return lambda task: [Span(text(task), "muted")]

        last, cost = muted(lambda task: short_time(task.ended_at, now, zone)), muted(lambda t: shown_cost(t.all, money))
        return [
            Column("task", "Task", name, muted(name), "name", width=30),
            Column("model", "Model", attrgetter("model"), muted(attrgetter("model")), "text", 20),
            Column("calls", "Calls", attrgetter("all.calls"), muted(lambda task: f"{task.all.calls:,}"), priority=30),
            Column("last", "Last call", attrgetter("ended_at"), last, priority=60),
            Column(
                "cost", "Cost", lambda t: known_cost(t.all), cost, priority=90, export=lambda t: exact_cost_text(t.all)
            ),
        ]

    def on_table_moved(self) -> None:
        self._details.redraw()

    def on_table_chosen(self, event: Table.Chosen) -> None:
        if not isinstance(event.row, Agent):
            self.open_tasks(PeriodChoice("7d"), task=event.row.id)
        elif event.row.last_call:
            self.open_tasks(PeriodChoice("today"), task=event.row.task)
        else:
            send(self, Tell("This agent has made no call yet"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "go_to_pane" or ("TMUX" in self.shared.workspace.places.env and not self._earlier.has_focus)

    def action_go_to_pane(self) -> None:
        if not (agent := self._board.current):
            return

        def go(view: LedgerView) -> str:
            if not (pane := pane_of(view, agent.task)):
                return (
                    "This agent has ended" if agent.activity.state == "ended" else "No pane is sure to be this agent's"
                )
            if tmux(view.places.env, "select-window", "-t", pane, ";", "select-pane", "-t", pane) is None:
                return "tmux could not switch to the agent's pane"
            tmux(view.places.env, "switch-client", "-t", pane)  # for a pane in another session
            return ""

        def tell(problem: str) -> None:
            if problem:
                send(self, Tell(problem))

        Asker(self, self.shared, "the agent's pane", lambda: go, tell).ask()

    def action_usage(self, period: str) -> None:
        self.drill("usage", period=PeriodChoice(period))
