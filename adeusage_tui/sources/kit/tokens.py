"""From a CLI's token counts to ours, where input is uncached only and output includes reasoning."""

from typing import Annotated

from msgspec import Meta, Struct

from adeusage_tui.core.rows import Call

MAX_COUNT = 10**11

Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


class Counting(Struct, frozen=True, kw_only=True):
    """How one CLI counts. Counts that contradict each other are refused when the call is added."""

    cache_in_input: bool
    reasoning_in_output: bool
    trims_reasoning: bool = False  # for a CLI that may report more reasoning than the output that includes it

    def fill(
        self,
        call: Call,
        input: int,
        output: int,
        *,
        cache_read: int | None = None,
        cache_write: int | None = None,
        cache_write_1h: int | None = None,
        reasoning: int | None = None,
    ) -> None:
        call.cache_read, call.cache_write, call.cache_write_1h = cache_read or 0, cache_write or 0, cache_write_1h or 0
        call.input = input - call.cache_read - call.cache_write if self.cache_in_input else input
        call.output = output if self.reasoning_in_output else output + (reasoning or 0)
        call.reasoning = min(reasoning or 0, call.output) if self.trims_reasoning else reasoning or 0


def has_usage(call: Call) -> bool:
    return bool(call.input or call.cache_read or call.cache_write or call.output)
