"""A task's calls as a table."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from adeusage_tui.query.tally import total_of
from adeusage_tui.reports.context.labels import CAUSES
from adeusage_tui.reports.tasks.call_rows import FLAGS, CallRow, call_notes
from adeusage_tui.reports.tasks.course import COMPACTION_MARK, REBUILD_MARK
from adeusage_tui.reports.tasks.detail import TaskDetail
from adeusage_tui.reports.tasks.nodes import role_name
from adeusage_tui.text.dates import iso_time
from adeusage_tui.text.figures import duration_text, short_count
from adeusage_tui.ui.drawing.lines import Line, Span, joined, text_of
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.table import Table
from adeusage_tui.ui.wording import Wording

call_key = attrgetter("task", "turn")


class CallTable(Table[CallRow]):
    """The calls, latest first until it is sorted. The sum row is the one with turn 0."""

    def __init__(self) -> None:
        super().__init__([], call_key, total=self._sum_row, id="calls", classes="panel")
        self._detail: TaskDetail | None = None

    def show_calls(self, detail: TaskDetail, words: Wording, whole: bool) -> None:
        self._detail = detail
        has_agents = whole and len(detail.nodes) > 1
        self.enter_label = "Sub-agent" if has_agents else ""
        self.empty = "No such calls" if detail.rows else "It made no calls of its own"
        self.set_columns(_columns(detail, words, has_agents, lambda: self.shown))
        self.show(detail.kept)

    def _sum_row(self, rows: Sequence[CallRow]) -> CallRow:
        detail = self._detail
        tally = detail.costs.total if detail and len(rows) == len(detail.rows) else total_of(rows)
        return replace(rows[0], turn=0, tally=tally)


def _columns(
    detail: TaskDetail, words: Wording, has_agents: bool, shown: Callable[[], Sequence[CallRow]]
) -> list[Column[CallRow]]:
    own = detail.node.id

    def of_call(cell: Callable[[CallRow], str | Line]) -> Callable[[CallRow], str | Line]:
        return lambda row: cell(row) if row.turn else ""

    def tokens(key: str, title: str, priority: int) -> Column[CallRow]:
        count = attrgetter(f"tally.{key}")
        return Column(key, title, count, lambda row: short_count(count(row)) if count(row) else "", priority=priority)

    def task(row: CallRow) -> Line:
        if row.task == own:
            return [Span("itself", "muted")]
        node = detail.nodes[row.task]
        title = [Span(" · ", "faint"), Span(words.mask("task", node.title))] if node.title else []
        return [Span(role_name(node), "accent"), *title]

    def task_text(row: CallRow) -> str:
        return text_of(task(row))

    def model(row: CallRow) -> Line:
        return words.model(row.model) if row.turn else [Span(_count_text(shown()))]

    def notes(row: CallRow) -> Line:
        texts = call_notes(row, words.money)
        if row.rebuilt and not (row.error or row.truncated):  # short, so that the price and the cause stay in sight
            texts = [f"+{words.money.show(row.rebuild_cost if row.rates else None)} {CAUSES[row.cause]}"]
        return joined(([Span(text, "bad" if text == row.error else "warn")] for text in texts), ", ", "faint")

    def notes_text(row: CallRow) -> str | None:
        plain = not (row.error or row.truncated or row.rebuilt or row.compaction or row.after_compaction)
        return None if plain and row.tally.calls < 2 else ", ".join(call_notes(row, words.money))

    def took(row: CallRow) -> Line:
        return [Span(duration_text(row.duration_ms), "warn" if FLAGS["slow"](row) else "")]

    def cost(row: CallRow) -> Line:
        return [Span(words.cost(row.tally, 4), "" if row.tally.cost else "muted")]

    agents: list[Column[CallRow]] = [Column("task", "Task", task_text, of_call(task), "name", 62, 14)]
    return [
        Column("turn", "# in task" if has_agents else "Call", attrgetter("turn"), _turn, priority=95),
        Column(
            "prompt", "Prompt #", lambda row: row.prompt or None, of_call(lambda r: str(r.prompt or "")), priority=35
        ),
        Column(
            "time",
            "Time",
            attrgetter("at"),
            of_call(lambda row: [Span(words.moment(row.at, seconds=True), "muted")]),
            priority=60,
            export=lambda row: iso_time(row.at),
        ),
        Column("model", "Model", attrgetter("model"), model, "name", 80, 12),
        *(agents if has_agents else []),
        tokens("input", "Input", 20),
        tokens("cache_read", "Cache read", 24),
        tokens("cache_write", "Cache write", 22),
        tokens("output", "Output", 45),
        Column("context", "Context", attrgetter("context"), of_call(_context), priority=40),
        Column("took", "Took", attrgetter("duration_ms"), of_call(took), priority=50),
        Column("cost", "Cost", attrgetter("tally.cost"), cost, priority=90, export=lambda row: words.amount(row.tally)),
        Column("notes", "Notes", notes_text, of_call(notes), "name", 55, 20),
    ]


def _count_text(rows: Sequence[CallRow]) -> str:
    """The number of calls, counted as everywhere else: a sum as its calls, and a failure without usage apart."""
    counts = [row.tally.calls for row in rows]
    return f"{sum(counts):,} + {counts.count(0):,} failed" if 0 in counts else f"{sum(counts):,} shown"


def _turn(row: CallRow) -> Line:
    """The turn's number, with a sign that stays when the notes do not fit."""
    if not row.turn:
        return [Span("Total")]
    signs = (
        (row.error, "✕", "bad"),
        (row.truncated, "✂", "warn"),
        (row.rebuilt, REBUILD_MARK, "warn"),
        (row.compaction or row.after_compaction, COMPACTION_MARK, "warn"),
    )
    return [*[Span(f"{sign} ", ink) for applies, sign, ink in signs if applies][:1], Span(f"{row.turn:,}")]


def _context(row: CallRow) -> str:
    return short_count(row.context) if row.context else ""
