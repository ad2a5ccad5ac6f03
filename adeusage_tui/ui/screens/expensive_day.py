"""The screen that answers "why was that day expensive?"."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.reports.context.labels import CAUSES, label_text
from adeusage_tui.reports.savings.expensive_day import Difference, ExpensiveDay, Figures, expensive_day
from adeusage_tui.text.dates import day_range
from adeusage_tui.text.figures import short_count
from adeusage_tui.ui.drawing.group_inks import GROUP_INKS
from adeusage_tui.ui.drawing.lines import Line, Span, clickable, spread, wrapped
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.screens.text_screen import TextScreen
from adeusage_tui.ui.shared import Asker, Question
from adeusage_tui.ui.wording import Wording

_FIGURE_WIDTH = 10
_ALL_COLUMNS_FROM = 64
_ABOUT_USUAL = 0.1  # of the usual cost


class ExpensiveDayScreen(TextScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "dismiss", "Back", show=False),
        Binding("enter,1", "open_task(0)", "Top task", tooltip="Open the first task; 2 to 5 open the others"),
        *(Binding(str(at + 1), f"open_task({at})", show=False) for at in range(1, 5)),
        Binding("t", "open_day('tasks')", "Tasks", tooltip="All tasks of the day"),
        Binding("s", "open_day('savings')", "Savings", tooltip="What would have saved money that day"),
        Binding("left,h,left_square_bracket", "step(-1)", "Earlier", key_display="←", priority=True),
        Binding("right,l,right_square_bracket", "step(1)", "Later", key_display="→", priority=True),
        Binding("x", "app.mask", "Mask or unmask names", show=False),
    ]

    def __init__(self, page: Page[Any], first: date, last: date) -> None:
        super().__init__("Why was that day expensive?")
        self._page, self._days = page, (first, last)
        self._shown: tuple[ExpensiveDay, Wording] | None = None
        self._asker = Asker(self, page.shared, "that day", self._question, self._show)

    def on_mount(self) -> None:
        self._asker.ask()

    def lines_for(self, width: int) -> list[Line]:
        if not self._shown:
            return [[Span("Comparing the days…", "muted")]]
        return _lines(*self._shown, self._days, width)

    def _question(self) -> Question[tuple[ExpensiveDay, Wording]]:
        shared, request, days = self._page.shared, self._page.request, self._days
        mask, model_ink = shared.mask, shared.series_inks.of_model
        return lambda view: (expensive_day(view, request, *days), Wording.of(view, mask, model_ink))

    def _show(self, answer: tuple[ExpensiveDay, Wording]) -> None:
        self._shown = answer
        self.text.redraw()

    def action_step(self, days: int) -> None:
        if self._shown:
            found, words = self._shown
            day = (self._days[0] if self._days[0] == self._days[1] else found.day) + timedelta(days=days)
            if day <= max(day_of(words.now, words.zone), found.day):
                self._days = day, day
                self._asker.ask()

    def action_open_task(self, rank: int) -> None:
        if self._shown and self.is_active and rank < len(tasks := self._shown[0].tasks):
            self.dismiss()
            self._page.drill("tasks", task=tasks[rank].key.id)

    def action_open_day(self, page: str) -> None:
        if self._shown and self.is_active:
            self.dismiss()
            self._page.drill(page, period=PeriodChoice.between(self._shown[0].day, self._shown[0].day), between=None)


def _lines(found: ExpensiveDay, words: Wording, asked: tuple[date, date], width: int) -> list[Line]:
    money, today = words.money, day_of(words.now, words.zone)

    def signed(extra: float) -> str:
        return f"{'+' * bool(extra > 0 and found.usual)}{money.show(extra)}"

    def row(name: Line, *figures: Span) -> Line:
        shown = figures if width >= _ALL_COLUMNS_FROM else figures[::2]
        shown = shown if found.usual else figures[:1]
        return spread(name, [span._replace(text=span.text.rjust(_FIGURE_WIDTH)) for span in shown], width)

    def heading(title: str) -> list[Line]:
        titles = ("That day", "Usual", "vs usual")
        return [[], row([Span(title, "bold")], *(Span(text, "muted") for text in titles))]

    def section(title: str, differences: Sequence[Difference[Any]], name: Callable[[int, Any], Line]) -> list[Line]:
        rows = [
            row(
                name(rank, one.key),
                Span(money.show(one.cost)),
                Span(money.show(one.usual), "muted"),
                Span(signed(one.extra), "warn" if one.extra > 0 else "good"),
            )
            for rank, one in enumerate(differences)
        ]
        return [*heading(title), *rows] if rows else []

    def task(rank: int, node: Any) -> Line:
        return clickable([Span(f"{rank + 1} ", "key"), *words.task(node)], f"open_task({rank})")

    def cause(_: int, group: str) -> Line:
        label, extra = found.main_parts[group].key, found.main_parts[group].extra
        part = CAUSES[label.name] if label.kind == "rebuild" else label_text(label, words.mask)
        return [
            Span("■ ", GROUP_INKS[group]),
            Span(group),
            Span(f" · {part} {signed(extra)}" * (part != group), "muted"),
        ]

    lines = wrapped(_verdict(found, words), width, "bold")
    if asked[0] != asked[1] and found.spent.cost:
        lines += wrapped(f"It is the most expensive day of {day_range(*asked, today)}.", width, "muted")
    if not found.spent.cost:
        return lines
    work = []
    for title, figure, text in _work_figures(words):
        own, usual = figure(found.figures), figure(found.usual) if found.usual else 0
        times = Span(f"{own / usual:.1f}×" if usual else "")
        work.append(row([Span(title)], Span(text(own)), Span(text(usual), "muted"), times))
    return [
        *lines,
        *section("Tasks", found.tasks, task),
        *section("Models", found.models, lambda _, model: words.model(model)),
        *section("Causes", found.causes, cause),
        *section("Surcharges within those", found.surcharges, lambda _, name: [Span(name)]),
        *heading("Work"),
        *work,
        [],
        *wrapped(_method(found), width, "muted"),
    ]


def _work_figures(words: Wording) -> list[tuple[str, Callable[[Figures], float], Callable[[float], str]]]:
    return [
        ("Tasks", lambda day: day.tasks, short_count),
        ("Calls", lambda day: day.calls, lambda calls: f"{calls:,.0f}"),
        ("Context of a call", lambda day: day.prompt_tokens / (day.calls or 1), short_count),
        ("Cost of a call", lambda day: day.cost / (day.calls or 1), lambda cost: words.money.show(cost, decimals=3)),
    ]


def _verdict(found: ExpensiveDay, words: Wording) -> str:
    today = day_of(words.now, words.zone)
    name, money = day_range(found.day, found.day, today), words.money
    if not found.spent.cost:
        return f"{name} has no call with a known price." if found.spent.calls else f"{name} has no calls."
    spent = words.cost(found.spent)
    cost = f"{name} has cost {spent} so far" if found.day == today else f"{name} cost {spent}"
    if not found.usual:
        return f"{cost}. There are too few other days to tell what is usual."
    extra, usual = found.figures.cost - found.usual.cost, money.show(found.usual.cost)
    if abs(extra) <= _ABOUT_USUAL * found.usual.cost:
        return f"{cost}, about as much as your usual {usual}."
    return f"{cost}, which is {money.show(abs(extra))} {'more' if extra > 0 else 'less'} than your usual {usual}."


def _method(found: ExpensiveDay) -> str:
    if not found.usual:
        return "Each list names what cost most."
    return (
        f"Usual is the mean of the more ordinary half of your {found.compared} nearest days with calls. A task is set "
        "against a usual day's task of the same rank. Each list explains the same difference, so do not add them up."
    )
