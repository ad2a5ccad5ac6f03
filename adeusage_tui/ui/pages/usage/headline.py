"""The period's main figures, each with its change."""

from typing import NamedTuple

from adeusage_tui.reports.usage.breakdown import UsageBreakdown, UsageRow
from adeusage_tui.text.figures import counted, short_count
from adeusage_tui.text.money import shown_cost
from adeusage_tui.ui.drawing.blocks import large_figure
from adeusage_tui.ui.drawing.lines import Line, Span, beside, first_fitting, joined, width_of
from adeusage_tui.ui.pages.usage.wording import least_of, percent
from adeusage_tui.ui.widgets.canvas import Canvas

_GAP = 3


class _Figure(NamedTuple):
    name: str
    text: str
    change: Line
    notes: tuple[str, ...]  # the longest wording first

    def inline(self, with_change: bool) -> Line:
        name = self.name.lower().removesuffix("s" * (self.text == "1"))
        words = [Span(self.text, "bold"), Span(f" {name}", "muted")]
        return joined([words, self.change if with_change else []], " ")

    def tile(self, wording: int) -> list[Line]:
        note = self.notes[min(wording, len(self.notes) - 1)]
        return [
            [Span(self.name, "muted")],
            joined([[Span(self.text, "bold")], self.change], " "),
            [Span(note, "muted")],
        ]


class Headline(Canvas):
    usage: UsageBreakdown | None = None

    def show(self, usage: UsageBreakdown) -> None:
        self.usage = usage
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.usage:
            return []
        cost, *others = _figures(self.usage)
        if height >= 3 and (tiles := _tiles(cost, others, width)):
            return tiles
        lead = joined([[Span("Cost ?" if cost.text == "?" else cost.text, "accent bold")], cost.change], " ")
        fitting = len(others)
        while fitting and width_of(_in_a_row(lead, others[:fitting], height > 1)) > width:
            fitting -= 1
        first = first_fitting(width, _in_a_row(lead, others[:fitting], True), _in_a_row(lead, others[:fitting], False))
        kinds = [[Span(note, "muted")] for note in others[0].notes]
        rest = _in_a_row([], others[fitting:], True)
        if height > 2:
            return [
                first,
                first_fitting(width, rest, _in_a_row([], others[fitting:], False)),
                first_fitting(width, *kinds),
            ]
        return [first, first_fitting(width, *(joined([rest, kind], " " * _GAP) for kind in kinds[:2]), *kinds)]


def _in_a_row(lead: Line, figures: list[_Figure], with_change: bool) -> Line:
    return joined([lead, *(figure.inline(with_change) for figure in figures)], " " * _GAP)


def _tiles(cost: _Figure, others: list[_Figure], width: int) -> list[Line]:
    """The figures side by side, or nothing if they do not fit."""
    for large, wording in ((True, 0), (True, 1), (True, 2), (False, 1), (False, 2)):
        tiles = [
            _large(cost) if large and cost.text != "?" else cost.tile(wording),
            *(figure.tile(wording) for figure in others),
        ]
        blocks = [(tile, max(map(width_of, tile))) for tile in tiles]
        gap = (width - sum(own for _, own in blocks)) // (len(blocks) - 1)
        if gap >= _GAP:
            return beside(*blocks, gap=min(gap, 14))
    return []


def _large(cost: _Figure) -> list[Line]:
    words = [[Span(cost.name, "muted")], cost.change, [Span(cost.notes[0], "muted")]]
    return [[*row, Span(" "), *beside_it] for row, beside_it in zip(large_figure(cost.text), words, strict=True)]


def _figures(usage: UsageBreakdown) -> list[_Figure]:
    currency, tally, sessions = usage.currency, usage.total.tally, len(usage.total.sessions)
    before = usage.before or UsageRow()
    old, partial = before.tally, bool(tally.unpriced)
    rough = partial or bool(old.unpriced)
    fresh, out, read, written = map(short_count, (tally.input, tally.output, tally.cache_read, tally.cache_write))
    kinds = (
        f"{fresh} input · {out} output · {read} cache read · {written} cache write",
        f"{fresh} in · {out} out · {short_count(tally.cache_read + tally.cache_write)} cache",
        f"{out} of them output",
    )
    was = f"was {shown_cost(old, currency)}" if old.calls else "at list prices"
    if partial:
        was = f"{counted(tally.unpriced, 'call')} unpriced"
    mean = f"avg {currency.show(tally.cost / sessions, partial=tally.is_partial)}" if sessions else ""
    hits = "" if tally.cache_hit_rate is None else f"{percent(tally.cache_hit_rate)} cache hits"
    saved = currency.show(tally.savings, partial=partial, decimals=0 if currency.amount(tally.savings) >= 100 else 2)
    cost = shown_cost(tally, currency)
    if usage.is_unknown(usage.period.start, usage.period.end):
        cost, was = least_of(tally, "cost", currency), "some days unknown"
    return [
        _Figure(
            "Cost", cost, _change(tally.cost, old.cost, tally.is_partial or old.is_partial, "warn", "good"), (was,)
        ),
        _Figure(
            "Tokens",
            "≥" * bool(tally.lower_bound) + short_count(tally.tokens),
            _change(tally.tokens, old.tokens),
            kinds,
        ),
        _Figure("Calls", f"{tally.calls:,}", _change(tally.calls, old.calls), (f"{tally.failed:,} failed",)),
        _Figure("Sessions", f"{sessions:,}", _change(sessions, len(before.sessions)), (mean,)),
        _Figure("Saved by cache", saved, _change(tally.savings, old.savings, rough), (hits,)),
    ]


def _change(now: int, before: int, rough: bool = False, rise_ink: str = "accent", fall_ink: str = "accent") -> Line:
    """The rise or fall, which is `rough` where either sum lacks some calls."""
    if before <= 0 or (rough and not now):
        return []
    ratio, about = now / before, "~" if rough else ""
    if abs(ratio - 1) < 0.005:
        return [Span(f"{about}±0%", "muted")]
    size = f"{ratio:,.0f}×" if ratio >= 10 else f"{abs(ratio - 1):.0%}"
    return [Span(f"▲{about}{size}", rise_ink) if ratio > 1 else Span(f"▼{about}{size}", fall_ink)]
