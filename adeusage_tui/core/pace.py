"""Where a window would stand if it were spent evenly."""

import math
from typing import Literal

Standing = Literal["ahead", "behind", "even"]


def used_percent(used: float) -> int:
    """A share as a whole percentage, with halves rounded up."""
    # The first rounding removes float noise: 100 × 0.285 is a hair below 28.5.
    return math.floor(round(100 * used, 9) + 0.5)


def pace_percent(now: int, resets_at: int | None, duration_ms: int | None) -> int | None:
    """The percentage of a window's time that has passed. None without a reset or a length."""
    if resets_at is None or duration_ms is None or duration_ms <= 0:
        return None
    elapsed_ms = min(max(duration_ms - (resets_at - now), 0), duration_ms)
    return (200 * elapsed_ms + duration_ms) // (2 * duration_ms)


def standing_of(used: float, pace: int) -> Standing:
    lead = used_percent(used) - pace
    return "ahead" if lead > 0 else "behind" if lead < 0 else "even"
