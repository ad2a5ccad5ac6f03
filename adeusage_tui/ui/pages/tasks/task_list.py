"""The period's task trees, the running tasks, and cost by role and by branch."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import attrgetter

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message

from adeusage_tui.reports.tasks.in_period import TaskInPeriod
from adeusage_tui.reports.tasks.listing import TaskListing
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.text.figures import counted, short_count
from adeusage_tui.ui.drawing.lines import Line, Span, fitted, spread, those_that_fit, width_of
from adeusage_tui.ui.messages import send
from adeusage_tui.ui.pages.tasks.headline import FoundSums, headline_figures
from adeusage_tui.ui.pages.tasks.shares import ShareTable, role_label
from adeusage_tui.ui.pages.tasks.task_columns import running_columns, tree_columns
from adeusage_tui.ui.widgets.canvas import FunctionCanvas
from adeusage_tui.ui.widgets.filter_bar import no_match_text
from adeusage_tui.ui.widgets.panel_views import PanelViews, Views
from adeusage_tui.ui.widgets.steady_order import SteadyOrder
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording

_RUNNING_ROWS = 4
_SPANS = "In period is the cost on these dates; other columns cover the whole task"


@dataclass
class TaskChosen(Message):
    """The user wants to open a task."""

    task: str  # its id


class TaskList(PanelViews):
    def __init__(self) -> None:
        super().__init__()
        key, children = attrgetter("node.id"), attrgetter("children")
        self.headline = FunctionCanvas(self._draw_headline, "tasks-headline")
        self.running: Table[TaskInPeriod] = Table([], key, sort="state", id="running-tasks", classes="panel")
        self.trees: Table[TaskInPeriod] = Table([], key, children, sort="-in_period", id="tasks", classes="panel")
        self.trees.order = SteadyOrder(key, children)
        self.roles = ShareTable("Role", "tasks-by-role")
        self.branches = ShareTable("Branch", "tasks-by-branch")
        self.card = FunctionCanvas(self._draw_card, "task-card", "panel")
        self.panels = (self.running, self.trees, self.roles, self.branches, self.card)
        self._shown: tuple[TaskListing, Wording] | None = None
        self._running_count = 0
        self._figures: list[Line] = []
        self._found_sums = FoundSums()

    def compose(self) -> ComposeResult:
        yield from (self.headline, self.running, self.trees)
        yield Horizontal(self.roles, self.branches, self.card, classes="shares")

    def on_mount(self) -> None:
        self.card.set_title("Selected")
        self.place_panels()

    @property
    def selected(self) -> TaskNode | None:
        task = (self.running if self.running.has_focus_within else self.trees).current
        return task.node if task else None

    def views(self, sizes: Collection[str]) -> Views:
        running = [self.running] * bool(self._running_count)
        if "-short" in sizes:
            alone: Views = {
                "Tasks": [self.trees],
                "Agents": running,
                "Roles": [self.roles],
                "Branches": [self.branches],
            }
            return {name: panels for name, panels in alone.items() if panels}
        below = [self.roles, self.branches, *([self.card] if "-wide" in sizes or "-huge" in sizes else [])]
        has_room = "-regular" not in sizes and "-narrow" not in sizes and bool(self._shown and self._shown[0].top_tasks)
        return {"Tasks": [self.trees, *running, *(below if has_room else [])], "Breakdown": below[:2]}

    def show(self, listing: TaskListing, words: Wording) -> None:
        self._shown = listing, words
        running = listing.running
        if len(running) != self._running_count:
            self._running_count = len(running)
            rows = min(len(running), _RUNNING_ROWS)
            self.running.update_classes({f"-rows-{count}": count == rows for count in range(_RUNNING_ROWS + 1)})
        self.running.set_columns(running_columns(words, listing.states))
        self.running.set_title(f"Open agents · {len(running):,}")
        self.running.show(running)

        self.trees.empty = no_match_text(listing.no_match, words.mask) or "No tasks in this period"
        self.trees.set_columns(tree_columns(words, listing.states, listing.totals.highest))
        self.trees.set_title("Tasks", _SPANS * bool(listing.top_tasks))
        self.trees.show(listing.top_tasks)
        self._show_sums()
        self.place_panels()
        self.card.redraw()

    @on(Table.Searched)
    def _show_sums(self) -> None:
        if not self._shown:
            return
        listing, words = self._shown
        found = self._found_sums.totals(self.trees.order)

        def branch(key: tuple[str, str] | None) -> Line:
            if key is None:
                return [Span("all others", "muted")]
            name = Span(words.mask("branch", key[1])) if key[1] else Span("no branch", "muted")
            return [Span(words.mask("project", key[0]), "accent"), Span(" · ", "faint"), name]

        shown = found or listing.totals
        self.roles.show_shares(shown.by_role, words, role_label)
        self.branches.show_shares(shown.by_branch, words, branch)
        self._figures = headline_figures(listing.totals, found, words, listing.running)
        self.headline.redraw()

    @on(Table.Moved)
    def _follow_cursor(self) -> None:
        self.card.redraw()

    def on_descendant_focus(self) -> None:
        self.card.redraw()

    @on(Table.Chosen, "#tasks, #running-tasks")
    def _open(self, event: Table.Chosen) -> None:
        send(self, TaskChosen(event.row.node.id))

    def _draw_headline(self, width: int, _height: int) -> list[Line]:
        tabs = self.tabs(width // 3)
        return [
            spread(those_that_fit(self._figures, width - width_of(tabs) - 1, " " * (2 + (width > 70))), tabs, width)
        ]

    def _draw_card(self, width: int, _height: int) -> list[Line]:
        if not self._shown or not (node := self.selected):
            return []
        words, tally = self._shown[1], node.all
        hits = tally.cache_hit_rate
        partial = tally.unpriced > node.own.unpriced or tally.lower_bound > node.own.lower_bound
        beneath = words.money.show(tally.cost - node.own.cost, partial=partial)
        facts = {
            "Account": words.owner(node),
            "Client": words.mask("client", node.project.client),
            "Branch": words.mask("branch", node.branch),
            "Started": words.moment(node.started_at),
            "Tokens": short_count(tally.tokens) + ("" if hits is None else f", {hits:.0%} of input cached"),
            "Handed on": f"{beneath} to {counted(node.descendants, 'sub-agent')}" if node.children else "",
            "Fork of": "" if node.agent else node.forked_from,
            "Folder": "" if words.mask.is_on else node.folder,
            "Id": node.id,
        }
        lines = [[Span(f"{label:<10}", "muted"), Span(text)] for label, text in facts.items() if text]
        return [fitted(line, width) for line in (words.task(node, ink="bold"), *lines)]
