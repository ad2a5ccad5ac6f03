"""Token counts."""

from pydantic import NonNegativeInt

from adeusage_tui.contracts.base import Contract


class Totals(Contract):
    calls: NonNegativeInt = 0
    """Calls that reported usage."""
    input: NonNegativeInt = 0
    """Uncached input only."""
    cache_read: NonNegativeInt = 0
    """Input tokens that were read from the prompt cache."""
    cache_write: NonNegativeInt = 0
    """Input tokens that were written to the prompt cache."""
    cache_write_1h: NonNegativeInt = 0
    """The part of the cache writes that lasts an hour."""
    output: NonNegativeInt = 0
    """Output tokens, with reasoning."""
    reasoning: NonNegativeInt = 0
    """A part of the output."""


EMPTY_TOTALS = Totals()


def add_totals(one: Totals, other: Totals) -> Totals:
    return Totals(**{name: getattr(one, name) + getattr(other, name) for name in Totals.model_fields})


def total_tokens_of(totals: Totals) -> int:
    return totals.input + totals.cache_read + totals.cache_write + totals.output
