"""The same calls at other rates: at standard speed, below the long-context threshold, or on a cheaper model."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.query.tally import grouped
from adeusage_tui.reports.context.steps import Step
from adeusage_tui.reports.savings.cheaper_models import cheaper_model

_HAIKU_WINDOW = 200_000  # tokens
_FIGURES = attrgetter("input", "cache_read", "cache_write", "cache_write_1h", "output", "cost", "fees")


class Repriced(NamedTuple):
    """What each change would have saved, by model."""

    standard_speed: Counter[str]
    short_context: Counter[tuple[str, int]]  # the model, and the threshold that its prompts passed
    cheaper_model: Counter[tuple[str, str]]  # the model, and the one in its place


def rates_for(prices: PriceBook, step: Step, prompt_tokens: int) -> Rates | None:
    """The call's rates, had its prompt been of another size."""
    call_type = step.call_type
    return prices.rates(
        step.origin.provider,
        step.model,
        step.answered_at,
        prompt_tokens,
        call_type.speed,
        call_type.tier,
        call_type.geo,
    )


def as_billed(step: Step, amount: int) -> int:
    """An amount at list prices, in the proportion of what the vendor billed for the call, where its files say so."""
    if not (rates := step.rates) or _is_at_list_price(step):
        return amount
    listed = rates.cost(step.input, step.cache_read, step.cache_write, step.cache_write_1h, step.output, 0)
    billed = step.cost - step.fees
    return amount if billed == listed or not listed else amount * billed // listed


def repriced(prices: PriceBook, steps: Sequence[Step], *, is_sub_agent: bool) -> Repriced:
    """What these steps would have saved at each of the other rates. Steps of one price are worked out together."""

    def price_key(step: Step) -> tuple[int, ...]:
        if not _is_at_list_price(step):
            return (id(step),)
        return id(step.call_type), step.answered_at // DAY_MS, bisect_left(prices.thresholds, step.context)

    found = Repriced(Counter(), Counter(), Counter())
    for alike in grouped(steps, price_key).values():
        step, call_type = alike[0], alike[0].call_type
        if not (rates := step.rates):
            continue
        provider, at, size = step.origin.provider, step.answered_at, step.context
        if step.aside and rates == rates_for(prices, step, 0):
            size = 0  # a sum of calls crosses no threshold, however large
        standard = prices.rates(provider, step.model, at, size, "", "", call_type.geo)
        if surcharge := _saved_at(alike, rates, standard):
            found.standard_speed[step.model] += surcharge
        if surcharge := _saved_at(alike, rates, rates_for(prices, step, 0)):
            found.short_context[step.model, min(prices.thresholds_for(step.model))] += surcharge
        # Codex chooses the model of its own reviewer.
        other = None if "auto-review" in step.model else cheaper_model(rates.priced_as, is_sub_agent)
        if other and not ("haiku-4" in other and size > _HAIKU_WINDOW):
            # At standard speed on both sides, since the cheaper model may have no other.
            cheaper = prices.rates(provider, other, at, size, "", "", call_type.geo)
            found.cheaper_model[step.model, other] += _saved_at(alike, standard, cheaper)
    return found


def _is_at_list_price(step: Step) -> bool:
    """Whether a call was billed at its list price, as nearly all are.

    Where the vendor gave its own charge, or the step was set aside, `read` differs from the list's rate.
    """
    return step.rates is not None and step.read == step.rates.cache_read > 0


def _saved_at(alike: Sequence[Step], rates: Rates | None, other: Rates | None) -> int:
    """How much less calls of one price would cost at `other` than at `rates`."""
    if not (rates and other and alike[0].rates) or other is rates:
        return 0
    input, read, write, write_1h, output, cost, fees = map(sum, zip(*map(_FIGURES, alike), strict=True))
    listed, before, after = (at.cost(input, read, write, write_1h, output, 0) for at in (alike[0].rates, rates, other))
    return int(max(before - after, 0) * (cost - fees) // (listed or 1))
