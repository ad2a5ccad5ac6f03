"""The limits page: can I start this job now, and on which account?"""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from adeusage_tui.reports.limits.consumers import Consumer
from adeusage_tui.reports.limits.planning import LimitsAnswer, limits_answer
from adeusage_tui.reports.limits.verdict import moment, share_text
from adeusage_tui.reports.tasks.documents import cost_text, known_cost, shown_cost
from adeusage_tui.ui.asker import Question
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.limits.banner import Banner
from adeusage_tui.ui.pages.limits.cards import Cards, Form
from adeusage_tui.ui.pages.limits.layout import LEAST_ROW, TWO_ROWS, sheets_for
from adeusage_tui.ui.pages.limits.outlook import Outlook
from adeusage_tui.ui.pages.limits.sizing import Sizing
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.gauge import PACE_MARK, WORK_MARK
from adeusage_tui.ui.widgets.table import Table

_TABLE_FRAME = 3  # its borders and headings
_KINDS = ("project", "model", "task")


class Details(Widget):
    """A grid of those that fit."""


class LimitsPage(Page[LimitsAnswer]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "zoom", "Back", tooltip="Back to all gauges"),
        Binding("v", "turn", "More", tooltip="Show the panels that do not fit"),
        Binding("t", "tasks", "Tasks", tooltip="Open the tasks of this window"),
        Binding("r", "app.read_again", "Probe", tooltip="Ask the CLIs for their limits now"),
    ]
    GLOSSARY: ClassVar[dict[str, str]] = {
        f"{PACE_MARK} even pace": "Where a gauge would stand if spent evenly. Ahead (▲) and behind (▼) are in points.",
        f"{WORK_MARK} working pace": "The same over your working days and hours alone, if the config names them.",
        "! and !!": "At 70% and at 90%.",
        "~ and ╱╱╱": "The reading is over 30 minutes old or its window has reset, so what is left is not known.",
        "↻": "The time until the reset.",
        "At this rate": "The rise over the last fifth of a short window, the last day of a week, or the last week.",
        "1% is worth": "An estimate: the API price of this window's local calls, over the rise that they explain.",
        "Large task": "Nine in ten of your tasks of the last 14 days cost less, sub-agents included.",
    }

    def __init__(self) -> None:
        super().__init__()
        self._banner, self._cards = Banner(), Cards()
        self._outlook, self._sizing = Outlook(classes="panel"), Sizing(classes="panel")
        self._tables = {kind: self._table(kind) for kind in _KINDS}
        self._panels: dict[str, Widget] = {"outlook": self._outlook, "sizing": self._sizing, **self._tables}
        self._grid = Details(*self._panels.values())
        self._plan: LimitsAnswer | None = None
        self._chosen: str | None = None  # until the user chooses, the cursor follows the advice
        self._zoomed = False
        self._turns = 0
        self._sheet_count = 0

    def compose(self) -> ComposeResult:
        self._grid.display = False
        yield from (self._banner, self._cards, self._grid)

    def question(self) -> Question[LimitsAnswer]:
        accounts, chosen = self.choices.filters.accounts, self._chosen
        return lambda view: limits_answer(view, accounts, chosen)

    def show(self, answer: LimitsAnswer) -> None:
        close_up, at = answer.close_up, answer.moment
        self._plan = self._cards.plan = answer
        self._banner.advice = answer.advice
        if not any(row.gauge.key == self._chosen for card in answer.cards for row in card.rows):
            self._cards.cursor = close_up.row.gauge.key if close_up.row else ""
        else:
            self._cards.cursor = self._chosen or ""
        self._arrange()
        self._outlook.show(answer)
        self._sizing.show(answer)
        consumers, since = close_up.consumers, moment(close_up.span[0], at.now, at.zone)
        for (kind, table), rows in zip(self._tables.items(), consumers[:3], strict=True):
            more = (
                f"dearest {len(rows)} of {consumers.task_count:,}"
                if kind == "task" and consumers.task_count > len(rows)
                else ""
            )
            table.set_title(f"{kind.title()}s since {since}", more)
            table.show(rows)

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """The cards take the roomiest form that leaves the panels their share."""
        width, height = self.size
        if not (self._plan and width):
            return
        cards, has_gauge = self._cards, self._plan.close_up.row is not None
        banner = 0 if self._zoomed else 1 if height < 16 else 2 if height < 40 else 4
        if self._zoomed and has_gauge:
            form = Form(alone=True, verdicts=True)
            used = len(cards.lines_in(form, width))
        else:
            forms, room = dict(cards.forms(width)), height - banner
            fitting = (
                form
                for spare, airy in ((TWO_ROWS + 10, True), (LEAST_ROW, False), (0, False))
                for form, lines in forms.items()
                if form.airy == airy and lines + spare <= room
            )
            form = next(fitting, Form())
            used = min(forms[form], room)
        sheets = sheets_for(width, height - banner - used, has_gauge, not self.screen.has_class("-short"))
        sheet = sheets[self._turns % len(sheets)] if sheets else {}
        cards.form, cards.styles.height = form, used
        self._banner.display, self._banner.styles.height = banner > 0, banner
        self._banner.set_class(banner > 2, "-airy")
        self._grid.display = bool(sheet)
        rows = max(map(len, self._plan.close_up.consumers[:3])) + _TABLE_FRAME
        snug = "outlook" in sheet and not sheet.keys().isdisjoint(_KINDS) and rows < (height - banner - used) * 2 // 5
        self._grid.styles.grid_rows = f"1fr {max(rows, LEAST_ROW - 1)}" if snug else "3fr 2fr"
        for name, panel in self._panels.items():
            if panel.has_focus and name not in sheet:
                cards.focus()
            panel.display, panel.styles.column_span = name in sheet, sheet.get(name, 1)
        self._banner.redraw()
        cards.redraw()
        if len(sheets) != self._sheet_count:
            self._sheet_count = len(sheets)
            self.refresh_bindings()

    def _table(self, kind: str) -> Table[Consumer]:
        def name(row: Consumer) -> str:
            return row.name if kind == "model" else self.dashboard.mask(kind, row.name)

        def cost(row: Consumer) -> str:
            return shown_cost(row.tally, self.dashboard.workspace.setup.currency)

        def share(row: Consumer) -> str:
            return "?" if row.share is None else share_text(row.share)

        def ink(row: Consumer) -> str:
            return self.dashboard.inks.of_model(row.key) if kind == "model" else "heat-3"

        columns: list[Column[Consumer]] = [
            Column("name", kind.title(), name, kind="name", width=22 if kind == "task" else 14),
            Column("calls", "Calls", lambda row: row.tally.calls, priority=10),
            Column(
                "cost",
                "Cost",
                lambda row: known_cost(row.tally),
                cost,
                priority=90,
                export=lambda row: cost_text(row.tally),
            ),
            Column("share", "Share", lambda row: row.share, share, priority=60),
            Column("bar", "", lambda row: row.share, ink, kind="bar", priority=20),
        ]
        return Table(
            columns, lambda row: row.key, sort="-cost", empty="No local calls", id=f"window-{kind}s", classes="panel"
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"zoom": self._zoomed, "turn": self._sheet_count > 1}.get(action, True)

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
        if self._plan:
            close_up = self._plan.close_up
            accounts = self.choices.filters.accounts or ("",)
            account = close_up.row.gauge.account if close_up.row else accounts[0]
            self.dashboard.open_tasks(None, close_up.span, project, model, account, task)
