"""Every replay of one thread."""

from collections import Counter

from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.lives import lives_of
from adeusage_tui.reports.context.threads import Selected
from adeusage_tui.reports.savings.cache_lifetime import saved_by_lifetimes
from adeusage_tui.reports.savings.compacting import REFILLS, Compacting
from adeusage_tui.reports.savings.repricing import repriced

CAPS = (500_000, 300_000, 200_000, 150_000, 100_000)  # tokens, the mildest first
RESULT_CAP = 5_000  # tokens


class Replay:
    """What each change would have saved in the selected calls of one thread."""

    def __init__(self, prices: PriceBook, selected: Selected, is_sub_agent: bool) -> None:
        steps, counted = [step for step in selected.thread.steps if not step.aside], set(selected.steps)
        largest = max([step.context for step in steps], default=0)
        self.task = selected.thread.task
        self.origin = selected.steps[-1].origin
        self.is_sub_agent = is_sub_agent
        self.cost = sum(step.cost for step in selected.steps)
        self.compacting: dict[int, list[int]] = {}  # by cap, for each of `REFILLS`
        if caps := [cap for cap in CAPS if largest > cap]:
            replay = Compacting(prices, steps, counted)
            self.compacting = {cap: [replay.saved(cap, refill) for refill in REFILLS] for cap in caps}
        self.lifetimes = saved_by_lifetimes(steps, counted)
        self.repriced = repriced(prices, selected.steps, is_sub_agent=is_sub_agent)
        self.rebuilds: Counter[str] = Counter()  # by cause
        for step in selected.steps:
            if step.rebuild_cost:
                self.rebuilds[step.cause] += step.rebuild_cost
        self.large_results: Counter[Label] = Counter()  # what their tokens above the cap cost
        for life in lives_of(selected, RESULT_CAP):
            if life.label.kind in ("tool", "mcp"):
                self.large_results[life.label] += life.cost * (life.tokens - RESULT_CAP) // life.tokens
