"""The limits page: can I start this task now, and on which account?"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from adeusage_tui.query.filters import Filters
from adeusage_tui.reports.limits.accounts import chosen_accounts
from adeusage_tui.reports.limits.consumers import Consumer
from adeusage_tui.reports.limits.planning import LimitsAnswer, limits_answer
from adeusage_tui.text.dates import short_time
from adeusage_tui.text.figures import share_text
from adeusage_tui.text.money import exact_cost_text, known_cost, shown_cost
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.limits.banner import Banner
from adeusage_tui.ui.pages.limits.cards import Cards, Form
from adeusage_tui.ui.pages.limits.task_fit import TaskFit
from adeusage_tui.ui.pages.limits.window_chart import WindowChart
from adeusage_tui.ui.shared import Question, Shared
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.gauge import PACE_MARK, WORK_MARK
from adeusage_tui.ui.widgets.table import Table

_TABLE_FRAME = 3  # its borders and headings
_KINDS = ("project", "model", "task")


PanelGroup = dict[str, int]  # each panel's width, in sixths

_LEAST_ROW = 7
_TWO_ROWS = 16
_LEAST_BARE_ROW = 4  # a short screen draws no borders

_TABLES: PanelGroup = {"project": 2, "model": 2, "task": 2}
_PAIRS: list[PanelGroup] = [{"project": 3, "task": 3}, {"model": 3, "task": 3}]
_SINGLES: list[PanelGroup] = [{"project": 6}, {"model": 6}, {"task": 6}]


class Details(Widget):
    """A grid of the panels that fit beneath the cards."""


class LimitsPage(Page[LimitsAnswer]):
    filtered_by = ("providers", "accounts")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "zoom", "Back", tooltip="Back to all gauges"),
        Binding("v", "turn", "More", tooltip="Show the panels that do not fit"),
        Binding("t", "tasks", "Tasks", tooltip="Open the tasks of this window"),
        Binding("r", "app.read_again", "Read again", tooltip="Ask the CLIs for their limits now"),
    ]
    GLOSSARY: ClassVar[dict[str, str]] = {
        f"{PACE_MARK} even pace": "Where a gauge would stand if spent evenly.",
        f"{WORK_MARK} working pace": "The same over your working days and hours alone, if the config names them.",
        "! and !!": "At 70% and at 90%.",
        "~ and ╱╱╱": "The reading is over 30 minutes old or its window has reset, so what is left is not known.",
        "On course for": "Where it is expected to stand at its reset, if its recent rate lasts for a while.",
        "1% is worth": "An estimate: what your calls between readings cost, divided by how far the gauge rose.",
        "Typical task": "Half of your tasks of the last 14 days cost less, sub-agents included.",
        "Large task": "Nine in ten of them cost less.",
    }

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._banner, self._cards = Banner(shared.series_inks), Cards(shared.series_inks)
        self._chart, self._fit = WindowChart(classes="panel"), TaskFit(shared.mask, classes="panel")
        self._tables = {kind: self._table(kind) for kind in _KINDS}
        self._panels: dict[str, Widget] = {"chart": self._chart, "fit": self._fit, **self._tables}
        self._grid = Details(*self._panels.values())
        self._answer: LimitsAnswer | None = None
        self._chosen: str | None = None  # until the user chooses, the cursor follows the answers
        self._zoomed = False
        self._turns = 0
        self._group_count = 0

    def compose(self) -> ComposeResult:
        self._grid.display = False
        yield from (self._banner, self._cards, self._grid)

    def question(self) -> Question[LimitsAnswer]:
        request, chosen, mask = self.request, self._chosen, self.shared.mask
        return lambda view: limits_answer(view, chosen_accounts(view, request.filters_in(view)), chosen, mask)

    def show(self, answer: LimitsAnswer) -> None:
        close_up, locale = answer.close_up, answer.locale
        self._answer = self._cards.answer = answer
        self._banner.show(answer.cards)
        if not any(row.gauge.key == self._chosen for card in answer.cards for row in card.rows):
            self._cards.cursor = close_up.row.gauge.key if close_up.row else ""
        else:
            self._cards.cursor = self._chosen or ""
        self._arrange()
        self._chart.show(answer)
        self._fit.show(answer)
        consumers, since = close_up.consumers, short_time(close_up.span[0], locale.now, locale.zone)
        for (kind, table), rows in zip(self._tables.items(), consumers[:3], strict=True):
            more = (
                f"{len(rows)} most expensive of {consumers.task_count:,}"
                if kind == "task" and consumers.task_count > len(rows)
                else ""
            )
            table.set_title(f"{kind.title()}s since {since}", more)
            table.show(rows)

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Gives the cards the roomiest form that leaves the panels their share."""
        width, height = self.size
        if not (self._answer and width):
            return
        cards, has_gauge = self._cards, self._answer.close_up.row is not None
        airy_banner, gauges = height >= 36, sum(len(card.rows) for card in self._answer.cards)
        answers = max(min(len(self._banner.cards), height - gauges), 1)
        banner = 0 if self._zoomed else answers + 2 * airy_banner
        if self._zoomed and has_gauge:
            form = Form(alone=True)
            used = len(cards.lines_in(form, width))
        else:
            forms, room = dict(cards.forms(width)), height - banner
            fitting = (
                form
                for spare, airy in ((_TWO_ROWS + 10, True), (_LEAST_ROW, False), (0, False))
                for form, lines in forms.items()
                if form.airy == airy and lines + spare <= room
            )
            form = next(fitting, Form())
            used = min(forms[form], room)
        groups = groups_for(width, height - banner - used, has_gauge, not self.screen.has_class("-short"))
        group = groups[self._turns % len(groups)] if groups else {}
        cards.form, cards.styles.height = form, used
        self._banner.display, self._banner.styles.height = banner > 0, banner
        self._banner.set_class(airy_banner, "-airy")
        self._grid.display = bool(group)
        rows = max(map(len, self._answer.close_up.consumers[:3])) + _TABLE_FRAME
        snug = "chart" in group and not group.keys().isdisjoint(_KINDS) and rows < (height - banner - used) * 2 // 5
        self._grid.styles.grid_rows = f"1fr {max(rows, _LEAST_ROW - 1)}" if snug else "3fr 2fr"
        for name, panel in self._panels.items():
            if panel.has_focus and name not in group:
                cards.focus()
            panel.display, panel.styles.column_span = name in group, group.get(name, 1)
        self._banner.redraw()
        cards.redraw()
        if len(groups) != self._group_count:
            self._group_count = len(groups)
            self.refresh_bindings()

    def _table(self, kind: str) -> Table[Consumer]:
        def name(row: Consumer) -> str:
            return row.name if kind == "model" else self.shared.mask(kind, row.name)

        def cost(row: Consumer) -> str:
            return shown_cost(row.tally, self.shared.workspace.setup.currency)

        def share(row: Consumer) -> str:
            return "?" if row.share is None else share_text(row.share)

        def ink(row: Consumer) -> str:
            return self.shared.series_inks.of_model(row.key) if kind == "model" else "heat-3"

        columns: list[Column[Consumer]] = [
            Column("name", kind.title(), name, kind="name", width=22 if kind == "task" else 14),
            Column("calls", "Calls", lambda row: row.tally.calls, priority=10),
            Column(
                "cost",
                "Cost",
                lambda row: known_cost(row.tally),
                cost,
                priority=90,
                export=lambda row: exact_cost_text(row.tally),
            ),
            Column("share", "Share", lambda row: row.share, share, priority=60),
            Column("bar", "", lambda row: row.share, ink, kind="bar", priority=20),
        ]
        return Table(
            columns, lambda row: row.key, sort="-cost", empty="No local calls", id=f"window-{kind}s", classes="panel"
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"zoom": self._zoomed, "turn": self._group_count > 1}.get(action, True)

    def on_cards_moved(self, event: Cards.Moved) -> None:
        self._chosen = event.key
        self.ask_again()

    def on_cards_opened(self) -> None:
        self.action_zoom()

    def on_table_chosen(self, event: Table.Chosen) -> None:
        self._open_tasks(**{next(kind for kind, table in self._tables.items() if table is event.table): event.row.key})

    def action_zoom(self) -> None:
        self._zoomed, self._turns = not self._zoomed and bool(self._cards.cursor), 0
        self._chosen = self._cards.cursor or None
        self._arrange()
        self.refresh_bindings()

    def action_turn(self) -> None:
        self._turns += 1
        self._arrange()

    def action_tasks(self) -> None:
        self._open_tasks()

    def _open_tasks(self, project: str | None = None, model: str | None = None, task: str | None = None) -> None:
        """Leads to the tasks that count toward the chosen gauge, or to those of one of its rows."""
        if not self._answer:
            return
        close_up = self._answer.close_up
        gauge = close_up.row.gauge if close_up.row else None
        chosen = self.request.filters
        if gauge and gauge.budget:
            counted = gauge.budget.filters
        else:
            counted = Filters(accounts=(gauge.account,) if gauge else None)
        filters = Filters(
            providers=chosen.providers,
            accounts=counted.accounts or chosen.accounts,
            clients=counted.clients,
            projects=counted.projects if project is None else (project,),
            models=None if model is None else (model,),
        )
        self.drill("tasks", filters=filters, between=close_up.span, task=task)


def groups_for(width: int, height: int, has_gauge: bool, bordered: bool) -> list[PanelGroup]:
    """The groups of panels that fit beneath the cards, through which `v` steps."""
    if height < (_LEAST_ROW if bordered else _LEAST_BARE_ROW):
        return []
    tables = [_TABLES] if width >= 110 else _PAIRS if width >= 76 else _SINGLES
    tops: list[PanelGroup]
    if not has_gauge:
        tops = [{"chart": 6}]
    elif width >= 76:
        tops = [{"chart": 4, "fit": 2} if width >= 120 else {"chart": 3, "fit": 3}]
    else:
        tops = [{"chart": 6}, {"fit": 6}]
    if height < _TWO_ROWS:
        return tops + tables
    if len(tops) > 1:
        return [tops[0] | tops[1], *(tops[0] | table for table in tables)]
    return [tops[0] | table for table in tables]
