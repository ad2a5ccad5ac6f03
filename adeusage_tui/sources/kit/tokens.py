"""From a CLI's token counts to ours, where input is uncached only and output includes reasoning."""

from typing import Annotated

from msgspec import Meta, Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.core.shortfalls import WRONG_COUNT

MAX_COUNT = 10**11

Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


class Reported(int):
    """The type of a token count in a CLI's record. An impossible one becomes -1, and the record is still read."""

    __slots__ = ()


def reported(value: object) -> Reported:
    """A value as a count.

    What is no number at all points to a changed format, and raises `ValueError` or `TypeError`.
    """
    if value is None:
        return Reported(-1)
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise TypeError("not a count")
    number = float(value) if isinstance(value, str) else value
    return Reported(round(number) if 0 <= number <= MAX_COUNT else -1)


def decode_reported(wanted: type, value: object) -> object:
    """The `dec_hook` of a decoder whose shape has `Reported` fields. It is also given those of type `object`."""
    if wanted is not Reported:
        return value
    return Reported(value) if type(value) is int and 0 <= value <= MAX_COUNT else reported(value)  # the first is usual


class Counting(Struct, frozen=True, kw_only=True):
    """How one CLI counts. A count that is impossible or contradicts another is cut, and the call marked."""

    cache_in_input: bool
    reasoning_in_output: bool
    trims_reasoning: bool = False  # for a CLI that may report more reasoning than the output that includes it
    mends: bool = True  # if not, counts that contradict each other are refused when the call is added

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
        """Gives a call its counts, from those that the CLI reported."""
        given = (input, output, cache_read or 0, cache_write or 0, cache_write_1h or 0, reasoning or 0)
        is_wrong = min(given) < 0
        counts = [max(count, 0) for count in given] if is_wrong else given
        input, output, read, written, call.cache_write_1h, reasoning = map(int, counts)
        call.cache_read, call.cache_write = read, written
        call.input = input - read - written if self.cache_in_input else input
        call.output = output if self.reasoning_in_output else output + reasoning
        call.reasoning = min(reasoning, call.output) if self.trims_reasoning else reasoning
        if self.mends and (is_wrong or call.input < 0 or call.cache_write_1h > written or call.reasoning > call.output):
            cut_to_fit(call)


def cut_to_fit(call: Call) -> None:
    """Marks a call that had a wrong count, and leaves no part larger than its whole."""
    call.input, call.shortfall = max(call.input, 0), WRONG_COUNT
    call.cache_write_1h, call.reasoning = min(call.cache_write_1h, call.cache_write), min(call.reasoning, call.output)


def has_usage(call: Call) -> bool:
    return bool(call.input or call.cache_read or call.cache_write or call.output)
