"""Sums of calls, and what they cost."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, Protocol, TypeVar

from adeusage_tui.documents.base import Totals
from adeusage_tui.pricing.rates import Basis, Rates

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Tally(NamedTuple):
    """The sum of some calls. Money is in units of `core.money`."""

    calls: int = 0
    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    output: int = 0
    reasoning: int = 0
    cost: int = 0  # of the priced calls
    savings: int = 0
    unpriced: int = 0  # calls
    failed: int = 0
    lower_bound: int = 0  # calls of which the files are known to hold too little

    @property
    def is_partial(self) -> bool:
        """Whether the true cost may be higher, so that it is shown with `≥`."""
        return bool(self.unpriced or (self.lower_bound and self.cost))

    @property
    def tokens(self) -> int:
        return self.input + self.cache_read + self.cache_write + self.output

    @property
    def cache_hit_rate(self) -> float | None:
        prompt = self.input + self.cache_read + self.cache_write
        return self.cache_read / prompt if prompt else None

    def totals(self) -> Totals:
        return Totals(
            self.calls, self.input, self.cache_read, self.cache_write, self.cache_write_1h, self.output, self.reasoning
        )


class Tallied(Protocol):
    @property
    def tally(self) -> Tally: ...


def add_up(tallies: Iterable[Tally]) -> Tally:
    """The sum of these tallies."""
    rows = list(tallies)
    return rows[0] if len(rows) == 1 else Tally(*map(sum, zip(*rows, strict=True)))


def total_of(items: Iterable[Tallied]) -> Tally:
    return add_up([item.tally for item in items])


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def priced(
    rates: Rates | None,
    counts: tuple[int, ...],
    searches: int,
    charge: int,
    failed: int,
    lower_bound: bool = False,
    approximate: bool = False,
) -> tuple[Tally, Basis]:
    """Prices one call, or a sum of calls that share their rates. `counts` are a tally's first seven fields."""
    calls, input, cache_read, cache_write, cache_write_1h, output, reasoning = counts
    basis: Basis = rates.basis_of(cache_read, cache_write, cache_write_1h, output, searches) if rates else "unknown"
    if charge and basis != "override":
        cost, basis = charge, "exact"
    else:
        cost = rates.cost(input, cache_read, cache_write, cache_write_1h, output, searches) if rates else 0
        basis = "family" if approximate and rates else basis
    savings = rates.savings(cache_read) if rates else 0
    unpriced = (calls or int(any(counts))) if basis == "unknown" else 0
    short = calls if lower_bound else 0
    tally = Tally(
        calls, input, cache_read, cache_write, cache_write_1h, output, reasoning, cost, savings, unpriced, failed, short
    )
    return tally, basis
