"""The rates that apply to one call."""

from typing import Literal, NamedTuple

Basis = Literal["exact", "family", "override", "unknown"]
TOKEN_RATES = ("input", "cache_read", "cache_write", "cache_write_1h", "output")


class Rates(NamedTuple):
    """Whole units of `core.money` per token or search, with every multiplier applied."""

    input: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    output: int
    search: int
    basis: Basis
    priced_as: str
    assumed: tuple[str, ...] = ()  # the rates above that no source lists

    def basis_of(self, cache_read: int, cache_write: int, cache_write_1h: int, output: int, searches: int) -> Basis:
        """The basis for calls with these counts: an estimate if they use a rate that was assumed."""
        if not self.assumed:
            return self.basis
        used = {
            "cache_read": cache_read,
            "cache_write": cache_write - cache_write_1h,
            "cache_write_1h": cache_write_1h,
            "output": output,
            "search": searches,
        }
        return "family" if any(used[rate] for rate in self.assumed) else self.basis

    def cost(
        self, input: int, cache_read: int, cache_write: int, cache_write_1h: int, output: int, searches: int
    ) -> int:
        return (
            input * self.input
            + cache_read * self.cache_read
            + (cache_write - cache_write_1h) * self.cache_write
            + cache_write_1h * self.cache_write_1h
            + output * self.output
            + searches * self.search
        )

    def savings(self, cache_read: int) -> int:
        return cache_read * (self.input - self.cache_read)
