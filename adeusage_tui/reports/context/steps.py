"""One call as a step of its conversation: what it added to the context, and how its cost divides."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from adeusage_tui.ledger.calls import CallType
from adeusage_tui.pricing.rates import Rates
from adeusage_tui.query.origins import Origin
from adeusage_tui.reports.context.labels import UNMARKED_CAUSES, Attribution

Held = dict[Attribution, int]  # the tokens of a context


class Added(Struct, gc=False):
    """An item's tokens, in the call that first sent them."""

    attribution: Attribution
    tokens: int
    premium: int = 0  # what they cost there beyond a cache read


class Step(Struct, eq=False, gc=False):
    """One call of a thread, with its cost divided up. It is never changed once it has been handed out.

    `cost` is `context * read`, plus the premiums of `added`, plus `rebuild_cost`, `generation` and `fees`.
    """

    origin: Origin
    model: str
    call_type: CallType
    rates: Rates | None
    at: int  # when the request went out, or else `answered_at`
    answered_at: int
    input: int
    cache_read: int
    cache_write: int
    cache_write_1h: int
    output: int
    context: int  # the tokens of its prompt, or of all its prompts if it is a sum of calls

    cost: int = 0
    unpriced: int = 0  # calls
    lower_bound: int = 0  # calls
    read: int = 0  # the price of a cache read, which each token of its prompt costs at least
    generation: int = 0
    fees: int = 0

    aside: bool = False  # a failure, a sum of calls or a side call: its prompt is `added` alone, and is not carried on
    added: Sequence[Added] = ()
    reset: Held | None = None  # what was held before `added`, where that is not simply the prompt before
    kept: float = 1.0  # the part of the earlier items that is still there

    gap_ms: int = 0  # since the request before it
    cache_ms: int = 0  # how long the cache that it used lasts; 0 where the files do not tell
    rebuilt: int = 0  # tokens that had been sent before, and were not read from the cache
    rebuild_cost: int = 0  # what those cost beyond a cache read
    cause: str = ""  # a key of `CAUSES`, if any were rebuilt

    @property
    def lost_cache(self) -> bool:
        """Whether its rebuild is one to point out."""
        return bool(self.rebuilt) and self.cause not in UNMARKED_CAUSES


def divided(total: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to the weights, each less than 1 off, that add up to `total`."""
    whole = sum(weights)
    if not whole:
        return divided(total, [1] * len(weights)) if weights else []
    parts, weight_so_far, given = [], 0, 0
    for weight in weights:
        weight_so_far += weight
        due = total * weight_so_far // whole
        parts.append(due - given)
        given = due
    return parts


def contexts(steps: Iterable[Step]) -> Iterator[Held]:
    """What the prompt of each step holds, given a thread's steps from its first.

    The same dictionary is yielded again after being changed, so copy it to keep it.
    """
    held: Held = {}
    for step in steps:
        if step.reset is not None:
            held = dict(step.reset)
        prompt = {} if step.aside else held
        for one in step.added:
            prompt[one.attribution] = prompt.get(one.attribution, 0) + one.tokens
        yield prompt
