"""The geometry of a stacked bar chart."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from adeusage_tui.ui.drawing.lines import Span

_EIGHTHS_UP = " ▁▂▃▄▅▆▇█"
_WIDEST_STEP = 12
_EVEN_ENOUGH = 0.9  # the share of the width that bars with even gaps must fill


class Spacing(NamedTuple):
    """How a chart's values are spread over its columns."""

    merged: int  # values to a bar
    bars: int
    step: float  # columns from one bar to the next
    thickness: int

    @classmethod
    def of(cls, values: int, columns: int, merges: Sequence[int] = ()) -> "Spacing":
        """The spacing that fits. `merges` are the numbers of values that make natural bars, such as 7 days."""
        least = max(-(-values // max(columns, 1)), 1)
        merged = next((size for size in merges if size >= least > 1), least)
        count = -(-values // merged)
        step = min(max(columns / max(count, 1), 1), _WIDEST_STEP)
        if int(step) >= _EVEN_ENOUGH * step:
            step = int(step)  # even gaps look better than a little more width
        return cls(merged, count, step, int(step) - (step >= 2) - (step >= 7))

    def column_of(self, bar: int) -> int:
        return int(bar * self.step)

    def thickness_of(self, bar: int) -> int:
        """Bars too close for a gap each get none, since a gap here and there would look like a missing value."""
        return self.thickness if self.step >= 2 else self.column_of(bar + 1) - self.column_of(bar)


def scale_of(peak: float, rows: int) -> tuple[float, int]:
    """A round value for the axis to step by, and the rows to a step, with which `peak` comes closest to the top."""
    magnitude = 10.0 ** math.floor(math.log10(peak))
    steps = [factor * magnitude * shift for shift in (0.1, 1) for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)]
    pitches = range(min(rows, max(2, rows // 6)), min(rows, max(4, rows // 3)) + 1)
    fitting = [(step, pitch) for step in steps for pitch in pitches if step / pitch * rows >= peak]
    return min(
        fitting, key=lambda pair: pair[0] / pair[1] * (1 if f"{pair[0]:e}"[:3] in ("1.0", "2.0", "5.0") else 1.08)
    )


def stacked_cells(values: Sequence[float], inks: Sequence[str], per_row: float, blend: bool) -> list[Span]:
    """The cells of one bar, from the bottom up. With `blend`, a cell can show two inks by using its background."""
    tops = [round(total / per_row * 8) for total in accumulate(values)]
    if not tops or not any(values):
        return []
    if not tops[-1]:
        return [Span(_EIGHTHS_UP[1], inks[values.index(max(values))])]
    cells = []
    for floor in range(0, tops[-1], 8):
        lowest, ceiling = bisect_right(tops, floor), min(floor + 8, tops[-1])
        if tops[lowest] >= floor + 8 or ceiling < floor + 8 or not blend:
            cells.append(Span(_EIGHTHS_UP[ceiling - floor], inks[bisect_right(tops, (floor + ceiling - 1) // 2)]))
        else:
            cells.append(
                Span(_EIGHTHS_UP[tops[lowest] - floor], f"{inks[lowest]} on:{inks[bisect_right(tops, floor + 7)]}")
            )
    return cells
