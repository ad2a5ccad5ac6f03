"""A thread replayed as if it had been compacted whenever its prompt passed a cap.

The agent is taken to do the same work. Each prompt is the real one less the tokens that compactions have dropped.
"""

from collections.abc import Container, Sequence
from math import inf

from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.savings.repricing import as_billed, rates_for

SUMMARY_TOKENS = 5_000
# What a compacted context holds beyond a thread's first prompt: the summary, and what the agent then reads again.
REFILLS = (40_000, 15_000)
_LARGEST_OPENING = 100_000  # a thread that starts above this was forked or resumed
_USUAL_OPENING = 30_000


class Compacting:
    """Replays `steps`, which are all of a thread's own conversation, and sums what the `counted` ones save."""

    def __init__(self, prices: PriceBook, steps: Sequence[Step], counted: Container[Step]) -> None:
        self._prices = prices
        self._steps = steps
        self._counted = counted
        self._opening = steps[0].context if steps[0].context <= _LARGEST_OPENING else _USUAL_OPENING
        thresholds = (size for model in {step.model for step in steps} for size in prices.thresholds_for(model))
        self._same_rates_up_to = min(thresholds, default=inf)

    def saved(self, cap: int, refill: int) -> int:
        """What compacting at `cap` tokens saves, if it leaves `refill` tokens more than the first prompt had."""
        restart = self._opening + refill
        cap = max(cap, restart + refill)  # or there would be no room to work in
        dropped = saved = 0
        for step in self._steps:
            if not dropped and step.context <= cap:
                continue
            if step.call_type.after_compaction:
                dropped = 0
            elif step.context - dropped < restart:  # the real context was cleared or rewound
                dropped = max(step.context - restart, 0)
            compacts = step.context - dropped > cap and not step.call_type.compaction
            if step.rates and step in self._counted:
                less = self._saved_on_prompt(step, step.rates, restart, dropped)
                if compacts:  # that prompt only gets the summary, and the call is made again on the new context
                    less -= self._cost_of_restart(step, step.rates, refill, dropped)
                saved += as_billed(step, less)
            if compacts:
                dropped = step.context - restart
        return saved

    def _saved_on_prompt(self, step: Step, rates: Rates, restart: int, dropped: int) -> int:
        """How much less one call costs without the `dropped` tokens.

        They lie after the first `restart` tokens of its prompt, and were cache reads as far as the prompt was cached.
        """
        if step.cache_read >= restart + dropped and step.context <= self._same_rates_up_to:
            return dropped * rates.cache_read
        from_reads = max(min(step.cache_read - restart, dropped), 0)
        smaller = rates_for(self._prices, step, step.context - dropped) or rates
        left = _uncached_cost(step, smaller, step.context - step.cache_read - (dropped - from_reads))
        left += (step.cache_read - from_reads) * smaller.cache_read + step.output * smaller.output
        return rates.cost(step.input, step.cache_read, step.cache_write, step.cache_write_1h, step.output, 0) - left

    def _cost_of_restart(self, step: Step, rates: Rates, refill: int, dropped: int) -> int:
        """What a compaction costs: the summary, and sending the new context for the first time."""
        before = rates_for(self._prices, step, step.context - dropped) or rates
        after = rates_for(self._prices, step, self._opening + refill) or rates
        output = SUMMARY_TOKENS * before.output + step.output * (after.output - before.output)
        return output + self._opening * after.cache_read + _uncached_cost(step, after, refill)


def _uncached_cost(step: Step, rates: Rates, tokens: int) -> int:
    """The cost of uncached tokens in the call's own mix of plain input and cache writes."""
    if not (uncached := step.input + step.cache_write):
        return tokens * rates.input
    return rates.cost(step.input, 0, step.cache_write, step.cache_write_1h, 0, 0) * tokens // uncached
