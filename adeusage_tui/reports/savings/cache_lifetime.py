"""A thread replayed with the other of Anthropic's two cache lifetimes, five minutes and an hour."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.context.walk import SHORT_CACHE_MS
from adeusage_tui.reports.savings.repricing import as_billed


class Lifetimes(NamedTuple):
    """What each lifetime would have saved, had every call used it. Less than nothing where it costs more."""

    an_hour: int = 0
    five_minutes: int = 0


def saved_by_lifetimes(steps: Sequence[Step], counted: Container[Step]) -> Lifetimes:
    """What each lifetime would have saved in the `counted` steps. `steps` must be the thread's whole conversation."""
    an_hour = five_minutes = cache_ms = 0
    for step in steps:
        rates, was_ms, cache_ms = step.rates, cache_ms, step.cache_ms
        if not (rates and cache_ms and rates.cache_write_1h > rates.cache_write and step in counted):
            continue
        surcharge = rates.cache_write_1h - rates.cache_write
        longer, shorter = (step.cache_write_1h - step.cache_write) * surcharge, step.cache_write_1h * surcharge
        if SHORT_CACHE_MS < step.gap_ms <= HOUR_MS:
            if was_ms == HOUR_MS:
                shorter -= step.cache_read * (rates.cache_write - rates.cache_read)
            elif step.cause == "idle":
                longer += min(step.rebuilt, step.cache_write) * (rates.cache_write_1h - rates.cache_read)
        an_hour += as_billed(step, longer)
        five_minutes += as_billed(step, shorter)
    return Lifetimes(an_hour, five_minutes)
