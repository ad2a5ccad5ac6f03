"""Turns a thread's calls into steps: it prices each, and puts its cost down to new items and to rebuilds."""

from msgspec import Struct, field
from msgspec.structs import replace

from adeusage_tui.core import items
from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.ledger.threads import ThreadCall
from adeusage_tui.reports.context.arrivals import Arrivals, arrivals_of, bytes_per_token, item_type_of
from adeusage_tui.reports.context.steps import Added, Held, Step
from adeusage_tui.reports.context.window import UNATTRIBUTED, ContextWindow

# What Anthropic keeps by default. Vendors that cache unasked report no lifetime, and keep about this or longer.
SHORT_CACHE_MS = 5 * MINUTE_MS
_SMALLEST_CACHE = 1024  # tokens
_MOST_SIDE_CALLS = 2  # in a row; more are the conversation itself
_USER = item_type_of(items.USER, "")
_CAUSE_OF_MISS = {
    items.MISS_REASONS.index(reason): cause
    for reason, cause in (
        ("system_changed", "system"),
        ("tools_changed", "tools"),
        ("model_changed", "model"),
    )
}


class Walk(Struct, gc=False):
    """The state that is carried from one call of a thread to the next."""

    is_fork: bool = False
    window: ContextWindow = field(default_factory=ContextWindow)
    last: Step | None = None  # in the conversation
    last_prompt: tuple[int, int] = (0, 0)
    had_items: bool = False
    has_cached: bool = False
    side_calls: int = 0

    @classmethod
    def forking(cls, last: Step, held: Held) -> "Walk":
        """The walk of a fork that goes on from the step `last` of another thread, whose context held `held`."""
        window = ContextWindow(held, last.context, last.output, token_bytes=bytes_per_token(last.model))
        return cls(True, window, last, has_cached=bool(last.cache_read or last.cache_write))

    def copy(self) -> "Walk":
        return replace(self, window=replace(self.window, held=dict(self.window.held)))

    def take(self, call: ThreadCall, step: Step) -> None:
        """Fills in the step of the thread's next call."""
        premium, last, window = _price(call, step), self.last, self.window
        token_bytes = bytes_per_token(step.model)
        new = arrivals_of(call.items, call.item_names, token_bytes)
        is_single = call.calls == 1 and step.context and call.largest_prompt in (0, step.context) and not call.sum_key
        if not is_single or (new is None and self._is_side_call(step)):
            self.side_calls += bool(is_single)
            _set_aside(step, premium, is_sum=call.calls > 1)
            return

        prompt, is_start = (call.prompt, call.prompt_key), bool(new and new.marks and items.START in new.marks)
        opens_turn = prompt != self.last_prompt or (
            new is not None and _USER in new.item_types
        )  # sub-agents have no numbers
        if is_start or last is None:
            is_compacted = bool(step.call_type.after_compaction)
            seems_first = not (self.is_fork or call.prompt > 1 or is_compacted)
            window.open(step, new, token_bytes, is_start=is_start or is_compacted if new else seems_first)
        elif step.call_type.after_compaction:
            window.restart(step, new, token_bytes)
        else:
            step.reset = dict(window.held) if self.is_fork else None
            window.grow(step, new, token_bytes, may_drop_thinking=opens_turn or step.model != last.model)

        self.has_cached = self.has_cached or bool(call.cache_read or call.cache_write)
        step.cache_ms = HOUR_MS if call.cache_write_1h else SHORT_CACHE_MS if call.cache_write else 0
        if last:
            step.gap_ms, step.cache_ms = step.at - last.at, step.cache_ms or last.cache_ms
        _share_premium(step, premium, new_tokens=step.context - window.size)
        if step.rebuilt and last:
            step.cause = "tail" if step.rebuilt < _SMALLEST_CACHE else self._cause(step, last, new, opens_turn)
        window.size, window.output, window.reasoning = step.context, call.output, call.reasoning
        self.last, self.last_prompt, self.had_items = step, prompt, new is not None
        self.is_fork, self.side_calls = False, 0

    def _is_side_call(self, step: Step) -> bool:
        """Whether a call without items is apart from the conversation, as an advisor's or one for a title is."""
        if self.last is None or step.call_type.after_compaction or self.side_calls >= _MOST_SIDE_CALLS:
            return False
        return 2 * step.context < self.last.context or (self.had_items and not step.call_type.compaction)

    def _cause(self, step: Step, last: Step, new: Arrivals | None, opens_turn: bool) -> str:
        """Why a call rebuilt its cache: the first of the causes that applies.

        The server also gives a reason for calls that lost little, so its reason names a cause but never proves a
        rebuild.
        """
        marks = (new and new.marks) or {}
        causes = (
            ("uncached", not self.has_cached),
            ("model", step.model != last.model or step.call_type.speed != last.call_type.speed),
            ("idle", step.gap_ms > (last.cache_ms or SHORT_CACHE_MS)),
            ("compaction", step.call_type.after_compaction or step.call_type.compaction),
            ("fork", self.is_fork),
            ("rewind", items.REWIND in marks),
            (_CAUSE_OF_MISS.get(marks.get(items.MISS, 0), ""), True),
            ("turn-start", opens_turn),
        )
        return next((cause for cause, applies in causes if cause and applies), "mid-turn")


def _price(call: ThreadCall, step: Step) -> int:
    """Sets the step's cost, and returns what its prompt cost beyond `step.read` for each token."""
    rates, step.lower_bound = step.rates, call.calls * step.call_type.lower_bound
    if rates is None:
        step.cost = call.charge
        step.unpriced = 0 if call.charge else call.calls or int(bool(step.context or call.output))
        return call.charge
    step.cost = rates.cost(
        call.input, call.cache_read, call.cache_write, call.cache_write_1h, call.output, call.searches
    )
    step.read, step.generation, step.fees = rates.cache_read, call.output * rates.output, call.searches * rates.search
    if call.charge and rates.basis != "override":  # what the vendor billed divides as the list prices would
        listed, step.cost = step.cost or 1, call.charge
        step.read, step.generation, step.fees = (
            x * call.charge // listed for x in (step.read, step.generation, step.fees)
        )
    prompt_cost = step.cost - step.generation - step.fees
    if step.context * step.read > prompt_cost:  # a price list may make reading cost more than input
        step.read = prompt_cost // step.context
    return prompt_cost - step.context * step.read


def _set_aside(step: Step, premium: int, *, is_sum: bool) -> None:
    """Marks a step as no part of the conversation, and leaves its prompt's cost unattributed."""
    step.aside = True
    if is_sum:
        step.added, step.generation, step.fees = [Added(UNATTRIBUTED, step.context, step.cost)], 0, 0
    elif step.context or premium:
        step.added = [Added(UNATTRIBUTED, step.context, premium + step.context * step.read)]
    step.read = 0


def _share_premium(step: Step, premium: int, new_tokens: int) -> None:
    """Divides what a prompt cost beyond cache reads among its uncached tokens.

    These are the new items first, and any beyond those are a rebuild.
    """
    uncached = step.input + step.cache_write
    step.rebuilt = max(uncached - new_tokens, 0)
    if step.rates is None and premium:  # a charge, with no prices to divide it by
        step.added = [*step.added, Added(UNATTRIBUTED, 0, premium)]
        return
    if step.rebuilt:
        step.rebuild_cost = premium * step.rebuilt // uncached
        premium -= step.rebuild_cost
    if premium and not new_tokens:
        step.added = [*step.added, Added(UNATTRIBUTED, 0, premium)]
    elif premium:
        for one in step.added:  # each takes its part of what is left, so the last one leaves nothing
            if one.tokens:
                one.premium = premium * one.tokens // new_tokens
                premium, new_tokens = premium - one.premium, new_tokens - one.tokens
