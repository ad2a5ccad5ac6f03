"""One model's price list at one time, and the rates that a call takes from it."""

from decimal import Decimal
from typing import NamedTuple

from msgspec import Struct, structs

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.pricing.rates import TOKEN_RATES, Basis, Rates


class RateRow(NamedTuple):
    """Units per token. None where no source lists a rate."""

    input: int
    cache_read: int | None
    cache_write: int | None
    cache_write_1h: int | None
    output: int | None


# A row applies to the whole of a call whose prompt is above its key. Key 0 is always there.
Bands = dict[int, RateRow]

_ASSUMED_TIERS = {"priority": Decimal(2), "flex": Decimal("0.5"), "batch": Decimal("0.5"), "ultrafast": Decimal(6)}
_ASSUMED_FAST = Decimal(2)
_STANDARD_TIERS = ("", "standard", "default", "auto")
_CLAUDE_CACHE_RATIOS = (Decimal("0.1"), Decimal("1.25"), Decimal(2))


class Tariff(Struct, frozen=True, omit_defaults=True, gc=False):
    bands: Bands
    tiers: dict[str, Bands] = {}
    search: int | None = None  # units per web search
    fast: Decimal | None = None  # multiplier of Claude's fast mode
    us: Decimal | None = None  # multiplier of Claude's US-only inference
    estimate: bool = False  # the vendor charges less at some hours, or this is a reseller's price

    def __post_init__(self) -> None:
        if any(0 not in bands for bands in (self.bands, *self.tiers.values())):
            raise ValueError("no base rates")

    def agrees_with(self, other: "Tariff") -> bool:
        """Whether the base rates that both list are the same."""
        return all(None in pair or pair[0] == pair[1] for pair in zip(self.bands[0], other.bands[0], strict=True))

    def updated(self, listed: "Tariff") -> "Tariff":
        """The newer tariff `listed`, plus what only this one has.

        LiteLLM's table drops rates that are still charged.
        """
        bands, tiers = listed.bands, listed.tiers
        if self.agrees_with(listed):
            bands = _joined(self.bands, bands)
            tiers = {tier: _joined(self.tiers.get(tier, {}), tiers.get(tier, {})) for tier in self.tiers | tiers}
        search = self.search if listed.search is None else listed.search
        return structs.replace(
            listed, bands=bands, tiers=tiers, search=search, fast=listed.fast or self.fast, us=listed.us or self.us
        )

    def rates(self, name: str, basis: Basis, prompt_tokens: int, speed: str, tier: str, geo: str) -> Rates:
        """The rates of one call. A multiplier that had to be assumed lowers the basis to `family`."""
        claude = "claude" in name
        if tier == "fast" or (speed == "fast" and not claude):
            tier = "priority"
        row, factor, listed = self._row(prompt_tokens, tier, claude)
        if speed == "fast" and claude:
            factor *= self.fast or _ASSUMED_FAST
            listed = listed and self.fast is not None
        if geo == "us" and self.us:
            factor *= self.us
        assumed = [rate for rate, value in zip(TOKEN_RATES, row, strict=True) if value is None]
        search = self.search
        if search is None and (claude or "gpt" in name):  # both vendors charge a cent on every model
            search = UNITS_PER_USD // 100
        assumed += ["search"] * (search is None)
        input, read, write, write_1h, output = (round(rate * factor) for rate in self._filled(row, claude))
        basis = basis if listed and not self.estimate else "family"
        return Rates(input, read, write, write_1h, output, search or 0, basis, name, tuple(assumed))

    def _row(self, prompt_tokens: int, tier: str, claude: bool) -> tuple[RateRow, Decimal, bool]:
        """The row for a prompt's size and tier, the factor to apply to it, and whether the tariff lists that price."""
        band = max((above for above in self.bands if above < prompt_tokens), default=0)
        row = self.bands[band]
        if tier in _STANDARD_TIERS:
            return row, Decimal(1), True
        bands = self.tiers.get(tier)
        if bands is None:
            # Anthropic sells priority as reserved capacity, with no rate per token.
            return row, Decimal(1 if claude and tier == "priority" else _ASSUMED_TIERS.get(tier, 1)), False
        if band in bands:
            return bands[band], Decimal(1), True
        return row, Decimal(bands[0].input) / (self.bands[0].input or 1), False

    def _filled(self, row: RateRow, claude: bool) -> list[int]:
        """The row with every rate.

        A missing one moves with the input rate, or has Anthropic's ratio for Claude, or else costs as input.
        """
        input, base = row.input, self.bands[0]
        moved = scaled(base, Decimal(input) / (base.input or 1))
        known = _completed(row, moved)
        write = input if known.cache_write is None else known.cache_write
        cache = [round(input * ratio) for ratio in _CLAUDE_CACHE_RATIOS] if claude else [input, input, write]
        return [usual if rate is None else rate for rate, usual in zip(known, (input, *cache, input), strict=True)]


def units(dollars: Decimal, per: int = 1) -> int:
    return round(dollars * UNITS_PER_USD / per)


def scaled(row: RateRow, factor: Decimal) -> RateRow:
    read, write, write_1h, output = (rate and round(rate * factor) for rate in row[1:])
    return RateRow(round(row.input * factor), read, write, write_1h, output)


def _completed(row: RateRow, other: RateRow) -> RateRow:
    read, write, write_1h, output = (b if a is None else a for a, b in zip(row[1:], other[1:], strict=True))
    return RateRow(row.input, read, write, write_1h, output)


def _joined(old: Bands, new: Bands) -> Bands:
    unchanged = [above for above in old if above in new and new[above].input == old[above].input]
    return old | new | {above: _completed(new[above], old[above]) for above in unchanged}
