"""One model's price list at one time, and the rates that a call takes from it."""

from decimal import Decimal

from msgspec import Struct, structs

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.pricing.rates import Basis, Rates

# Units per token: input, cache read, cache write, one-hour cache write, output.
Row = tuple[int, int, int, int, int]
# A row applies to the whole of a call whose prompt is above its key. Key 0 is always there.
Bands = dict[int, Row]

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
    estimate: bool = False  # the vendor charges less at some hours

    def __post_init__(self) -> None:
        if any(0 not in bands for bands in (self.bands, *self.tiers.values())):
            raise ValueError("no base rates")

    def updated(self, listed: "Tariff") -> "Tariff":
        """`listed`, plus what only this one has. The table drops rates that are still charged."""
        same = listed.bands[0] == self.bands[0]
        return structs.replace(
            listed,
            bands={**self.bands, **listed.bands} if same else listed.bands,
            tiers={**self.tiers, **listed.tiers} if same else listed.tiers,
            search=self.search if listed.search is None else listed.search,
            fast=listed.fast or self.fast,
            us=listed.us or self.us,
        )

    def rates(self, name: str, basis: Basis, prompt_tokens: int, speed: str, tier: str, geo: str) -> Rates:
        """A rate that had to be assumed lowers the basis to `family`."""
        claude = "claude" in name
        if tier == "fast" or (speed == "fast" and not claude):
            tier = "priority"
        row, factor, listed = self._row(prompt_tokens, tier, claude)
        if speed == "fast" and claude:
            factor *= self.fast or _ASSUMED_FAST
            listed = listed and self.fast is not None
        if geo == "us" and self.us:
            factor *= self.us
        basis = basis if listed and not self.estimate else "family"
        search = _usual_search_fee(name) if self.search is None else self.search
        return Rates(*scaled(row, factor), search, basis, name)

    def _row(self, prompt_tokens: int, tier: str, claude: bool) -> tuple[Row, Decimal, bool]:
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
        return row, Decimal(bands[0][0]) / (self.bands[0][0] or 1), False


def units(dollars: Decimal, per: int = 1) -> int:
    return round(dollars * UNITS_PER_USD / per)


def scaled(row: Row, factor: Decimal) -> Row:
    input, read, write, write_1h, output = (round(rate * factor) for rate in row)
    return input, read, write, write_1h, output


def filled_row(name: str, input: int, read: int | None, write: int | None, write_1h: int | None, output: int) -> Row:
    """Cache rates that are not given follow Anthropic's ratios for Claude, and the input rate elsewhere."""
    if "claude" in name:
        usual = [round(input * ratio) for ratio in _CLAUDE_CACHE_RATIOS]
    else:
        usual = [input, input, input if write is None else write]
    cache = [fallback if rate is None else rate for rate, fallback in zip((read, write, write_1h), usual, strict=True)]
    return input, cache[0], cache[1], cache[2], output


def _usual_search_fee(name: str) -> int:
    """Anthropic and OpenAI charge a cent also on the models for which the table lists nothing."""
    return UNITS_PER_USD // 100 if "claude" in name or "gpt" in name else 0
