"""A thread replayed as if it had been compacted whenever its prompt passed a cap.

The agent is taken to do the same work. Each prompt is the real one less the tokens that compactions have dropped.
"""

from collections.abc import Container, Sequence

from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.savings.repricing import as_billed, rates_for

SUMMARY_TOKENS = 5_000
# What a compacted context holds beyond a thread's first prompt: the summary, and what the agent then reads again.
REFILLS = (40_000, 15_000)
_LARGEST_OPENING = 100_000  # a thread that starts above this was forked or resumed
_USUAL_OPENING = 30_000


def saved_by_compacting(
    prices: PriceBook, steps: Sequence[Step], counted: Container[Step], cap: int, refill: int
) -> int:
    """What the `counted` calls would have cost less. `steps` are all of the thread's own conversation."""
    opening = steps[0].context if steps[0].context <= _LARGEST_OPENING else _USUAL_OPENING
    restart = opening + refill
    cap = max(cap, restart + refill)  # or there would be no room to work in
    dropped = saved = 0
    for step in steps:
        if step.call_type.after_compaction:
            dropped = 0
        elif step.context - dropped < opening:  # the real context was cleared or rewound
            dropped = max(step.context - restart, 0)
        compacts = step.context - dropped > cap and not step.call_type.compaction
        if (dropped or compacts) and step.rates and step in counted:
            less = _saved_on_prompt(prices, step, step.rates, restart, dropped)
            if compacts:  # that prompt only gets the summary, and the call is made again on the new context
                less -= _cost_of_restart(prices, step, step.rates, opening, refill, dropped)
            saved += as_billed(step, less)
        if compacts:
            dropped = step.context - restart
    return saved


def _saved_on_prompt(prices: PriceBook, step: Step, rates: Rates, restart: int, dropped: int) -> int:
    """The dropped tokens lie after `restart`. They were cache reads as far as the cached start of the prompt went."""
    uncached = step.context - step.cache_read
    from_reads = max(min(step.cache_read - restart, dropped), dropped - uncached, 0)
    smaller = rates_for(prices, step, step.context - dropped) or rates
    if smaller is rates and from_reads == dropped:
        return dropped * rates.cache_read
    left = _uncached_cost(step, smaller, uncached - (dropped - from_reads))
    left += (step.cache_read - from_reads) * smaller.cache_read + step.output * smaller.output
    return rates.cost(step.input, step.cache_read, step.cache_write, step.cache_write_1h, step.output, 0) - left


def _cost_of_restart(prices: PriceBook, step: Step, rates: Rates, opening: int, refill: int, dropped: int) -> int:
    before = rates_for(prices, step, step.context - dropped) or rates
    after = rates_for(prices, step, opening + refill) or rates
    output = SUMMARY_TOKENS * before.output + step.output * (after.output - before.output)
    return output + opening * after.cache_read + _uncached_cost(step, after, refill)


def _uncached_cost(step: Step, rates: Rates, tokens: int) -> int:
    """The cost of uncached tokens in the call's own mix of plain input and cache writes."""
    if not (uncached := step.input + step.cache_write):
        return tokens * rates.input
    return rates.cost(step.input, 0, step.cache_write, step.cache_write_1h, 0, 0) * tokens // uncached
