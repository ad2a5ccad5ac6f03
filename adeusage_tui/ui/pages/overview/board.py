"""The table of agents, and the lines about the one under the cursor."""

from collections.abc import Callable, Mapping

from adeusage_tui.reports.agents.board import Agent
from adeusage_tui.reports.agents.wording import AgentWords
from adeusage_tui.sources.registry import source_of
from adeusage_tui.text.agents import is_nearly_full, state_sentence
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.figures import short_count, terse_span
from adeusage_tui.text.money import exact_cost_text, known_cost
from adeusage_tui.ui.drawing.inks import OTHER
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, flowed
from adeusage_tui.ui.widgets.agent_state import state_ink, warmth_ink
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table

_WIDTH_FOR_LONG_WORDS = 104
_WIDTH_FOR_FIGURES = 76


class Board(Table[Agent]):
    """The table of agents. Where rows are scarce, it drops its headings to show one more."""

    has_headings = True

    def draw(self, width: int, height: int) -> list[Line]:
        if self.shown and not self.has_headings:
            return super().draw(width, height + 1)[1:]
        return super().draw(width, height)

    def action_at(self, x: int, y: int) -> str:
        if not self.has_headings and (index := self._top + y) < len(self.shown):
            return "choose" if index == self._cursor else f"jump({index})"
        return super().action_at(x, y)


def board_columns(words: AgentWords, inks: Mapping[str, str], width: int) -> list[Column[Agent]]:
    """The board's columns for a width. `inks` has the ink of each provider."""
    is_narrow, now, money = width < _WIDTH_FOR_LONG_WORDS, words.locale.now, words.locale.currency

    def dimmed(text: Callable[[Agent], str]) -> Callable[[Agent], Line]:
        return lambda agent: [Span(cell := text(agent), _row_ink(agent) or "faint" * (cell == "–"))]

    def state(agent: Agent) -> Line:
        signs = [Span(f" {words.signs(agent)}", "warn bold")] if words.signs(agent) else []
        return [Span(words.state(agent, is_narrow), state_ink(agent.activity)), *signs]

    def cli(agent: Agent) -> Line:
        return [Span("■ ", inks.get(agent.origin.provider, OTHER)), Span(agent.origin.account, "muted")]

    def age(agent: Agent) -> str:
        if not (is_narrow and agent.activity.since):
            return words.age(agent)
        return terse_span(now - agent.activity.since).split()[0]

    def context(agent: Agent) -> Line:
        is_full = is_nearly_full(agent.fill) and agent.activity.state != "ended"
        return [Span(words.context(agent), "bad bold")] if is_full else dimmed(words.context)(agent)

    def rate(agent: Agent) -> Line:
        return [Span(words.rate(agent), "warn bold")] if agent.high_burn else dimmed(words.rate)(agent)

    def warm_ms(agent: Agent) -> int | None:
        return last.warm_until - now if (last := words.warm_call(agent)) else None

    def warmth(agent: Agent) -> Line:
        return [Span(words.warmth(agent), warmth_ink(warm_ms(agent) or 0))]

    def cooling(agent: Agent) -> float | None:
        last = words.warm_call(agent)
        return money.amount(last.cooling_cost) if last and last.cooling_cost is not None else None

    def hourly(agent: Agent) -> float | None:
        return None if known_cost(agent.lately) is None else money.amount(agent.cost_per_hour)

    def since(agent: Agent) -> str | None:
        return iso_time(agent.activity.since) if agent.activity.since else None

    return [
        Column("state", "State", lambda one: one.activity.urgency, state, "text", 99, export=words.state),
        Column("since", "For", lambda one: now - one.activity.since, dimmed(age), priority=95, export=since),
        Column("agent", "Agent", words.name, dimmed(words.name), "name", width=min(width // 3, 30)),
        Column("account", "Account", lambda one: one.origin.account, cli, "text", 30),
        Column("model", "Model", lambda one: one.model, lambda one: [Span(one.model, "muted")], "text", 10),
        Column("context", "Context", lambda one: one.fill.used, context, priority=90),
        Column("hourly", f"{money.sign.strip()}/h", hourly, rate, priority=70, unit=money.code),
        Column(
            "cost",
            "Cost",
            lambda one: known_cost(one.spent),
            dimmed(words.cost),
            priority=80,
            export=lambda one: exact_cost_text(one.spent),
            unit="USD",
        ),
        Column("warm_ms", "Cache warm", warm_ms, warmth, priority=60),
        Column("cooling", "Extra if cold", cooling, dimmed(words.cooling), priority=50, unit=money.code),
    ]


def detail_lines(agent: Agent, words: AgentWords, width: int, height: int) -> list[Line]:
    """All that the row may have no room for, the most telling first."""
    locale, fill, ink = words.locale, agent.fill, state_ink(agent.activity)
    state = [Span(state_sentence(agent.activity, locale.now, locale.zone), ink)]
    marks = [[Span(mark, "warn")] for mark in words.marks(agent)]
    figures: list[Line] = []
    if agent.spent.calls:
        rate = f", {words.rate(agent)}/h" if agent.lately.calls else ""
        figures.append([Span(f"{words.cost(agent)}{rate}", "muted")])
    if words.warm_call(agent):
        then = "then the next call costs" if width >= _WIDTH_FOR_LONG_WORDS else "then"
        figures.append([Span(f"cache warm {words.warmth(agent)}, {then} {words.cooling(agent)}", "muted")])
    if fill.tokens:
        window = f" of {short_count(fill.window)}" if fill.window else ""
        figures.append([Span(f"context {short_count(fill.tokens)}{window} tokens", "muted")])
    branch = words.mask("branch", agent.origin.branch)
    names = [[Span(name, "muted")] for name in (source_of(agent.origin.provider).label, agent.model, branch) if name]
    # A narrow row has the state but few figures, and a wide one the reverse.
    parts = [*marks, *figures, state] if width < _WIDTH_FOR_FIGURES else [*marks, state, *figures]
    return flowed([first_fitting(width, part) for part in (*parts, *names)], width)[:height]


def _row_ink(agent: Agent) -> str:
    return "muted" if agent.activity.state == "ended" else ""
