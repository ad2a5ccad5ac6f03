"""Follows what a conversation's context holds, from one call to the next.

Two prompts in a row differ by the first call's output and what came between. So the counts give the exact size of the
new items together, and their bytes serve only to divide it.
"""

from functools import cache
from operator import attrgetter

from msgspec import Struct, field

from adeusage_tui.core import items
from adeusage_tui.reports.context.arrivals import Arrivals, ItemType
from adeusage_tui.reports.context.labels import Accuracy, Attribution, attribution_of
from adeusage_tui.reports.context.steps import Added, Held, Step, divided

UNATTRIBUTED = attribution_of("unattributed", "", "exact")
_BASE = attribution_of("base", "", "estimated")
_UNEXPLAINED = attribution_of("other", "unexplained", "estimated")
_OUTPUT = attribution_of("output", "", "exact")
_THINKING = attribution_of("output", "thinking", "exact")
_SPLIT_OUTPUT = attribution_of("output", "", "split")
_SPLIT_THINKING = attribution_of("output", "thinking", "split")
_ANSWER = ItemType(_OUTPUT, _SPLIT_OUTPUT, attribution_of("output", "", "estimated"), frame=0, is_base=False)
_estimated = attrgetter("estimated")
_RESENDING = 100  # tokens by which an answer may be shorter when it is sent again
_LEEWAY = 500  # tokens by which items may exceed twice their weights


class ContextWindow(Struct, gc=False):
    """What a context holds after its latest call.

    The next call is taken in by `open`, `restart` or `grow`. Each fills in the step's `added`, `reset` and `kept`.
    """

    held: Held = field(default_factory=dict)
    size: int = 0  # the sum of `held`
    output: int = 0  # of the latest call, and so not held yet
    reasoning: int = 0  # a part of that
    base_bytes: dict[ItemType, int] | None = None
    token_bytes: float = 0.0

    def open(self, step: Step, new: Arrivals | None, token_bytes: float, *, is_start: bool) -> None:
        """Takes in the first call that is known.

        The tokens that its items do not explain are the base prompt if `is_start`, and otherwise belong to earlier
        calls that are missing.
        """
        self.held, self.size, self.token_bytes = {}, 0, token_bytes
        step.reset, step.kept = {}, 0.0
        item_types, weights = (new.item_types, new.weights) if new else ([], [])
        self.base_bytes = base = (new and new.base) or None
        if base:
            item_types, weights = (
                [*base, *item_types],
                [*(round(size / token_bytes) for size in base.values()), *weights],
            )
        if is_start and any(item_type.exact.label.name == "tools" for item_type in base or ()):
            self._add(step, _shared_out(step.context, item_types, weights, _BASE))
        else:
            self._add(step, _by_weight(step.context, item_types, weights, _BASE if is_start else UNATTRIBUTED))

    def restart(self, step: Step, new: Arrivals | None, token_bytes: float) -> None:
        """Takes in the first call after a compaction, which keeps only the base prompt."""
        base = {attribution: tokens for attribution, tokens in self.held.items() if attribution.label.kind == "base"}
        size = sum(base.values())
        is_the_same = new is None or (new.base in (None, self.base_bytes) and token_bytes == self.token_bytes)
        if new and not (is_the_same and 0 < size <= step.context):
            self.open(step, new, token_bytes, is_start=True)
            self._count_as_sent(step, size)
            return
        self.held, self.size = (base, size) if size <= step.context else (_scaled(base, step.context), step.context)
        step.reset, step.kept = dict(self.held), 0.0
        rest = step.context - self.size
        self._add(step, _shared_out(rest, new.item_types, new.weights) if new else [Added(UNATTRIBUTED, rest)])

    def grow(self, step: Step, new: Arrivals | None, token_bytes: float, *, may_drop_thinking: bool) -> None:
        """Takes in an ordinary call, whose prompt is the one before, the answer to that, and the new items."""
        if new and new.base and new.base != self.base_bytes:
            self._change_base(step, new, new.base)
        answer = self._answer(new)
        rest = step.context - self.size - (self.output if answer else 0)
        expected = sum(new.weights) if new else 0
        if may_drop_thinking:
            thinking = sum(tokens for attribution, tokens in self.held.items() if attribution.label == _THINKING.label)
            thinking += answer[1].tokens if len(answer) > 1 else 0
            if abs(rest + thinking - expected) < abs(rest - expected):
                self._keep(step, {s: n for s, n in self.held.items() if s.label != _THINKING.label})
                answer, rest = answer[:1], rest + thinking
        if rest < 0 and answer and (missing := expected - rest) <= min(_RESENDING, answer[0].tokens):
            answer[0], rest = Added(_SPLIT_OUTPUT, answer[0].tokens - missing), expected
        if rest < 0 or (token_bytes != self.token_bytes and new):
            self._fit(step, answer, new, with_base=token_bytes != self.token_bytes)
        elif new:
            self._add(step, answer + _shared_out(rest, new.item_types, new.weights))
        else:
            self._add(step, [*answer, Added(UNATTRIBUTED, rest)])
        self.token_bytes = token_bytes

    def _count_as_sent(self, step: Step, old_base: int) -> None:
        """Counts up to `old_base` tokens of a base prompt that was measured anew as already sent."""
        base = [one for one in step.added if one.attribution.label.kind == "base"]
        sizes = [one.tokens for one in base]
        self.size, step.reset = min(old_base, sum(sizes)), {}
        for one, sent in zip(base, divided(self.size, sizes), strict=True):
            step.reset[one.attribution], one.tokens = sent, one.tokens - sent

    def _answer(self, new: Arrivals | None) -> list[Added]:
        """The latest answer as items: its visible output, and then its thinking if it had any.

        If its output count is not the final one, the answer is added to `new` instead, to be sized by its bytes.
        """
        marks = new.marks if new and new.marks else {}
        if new and items.UNCOUNTED in marks and (guess := marks[items.UNCOUNTED] / self.token_bytes) > 2 * self.output:
            new.item_types.append(_ANSWER)
            new.weights.append(round(guess))
            return []
        if self.reasoning:
            return [Added(_OUTPUT, self.output - self.reasoning), Added(_THINKING, self.reasoning)]
        if items.THOUGHT in marks:
            visible = min(round(marks[items.THOUGHT] / self.token_bytes), self.output)
            return [Added(_SPLIT_OUTPUT, visible), Added(_SPLIT_THINKING, self.output - visible)]
        return [Added(_OUTPUT, self.output)]

    def _change_base(self, step: Step, new: Arrivals, base: dict[ItemType, int]) -> None:
        """Follows a change of the base prompt. A part that grew is a new item, and one that shrank loses tokens."""
        before, self.base_bytes = self.base_bytes, base
        if before is None:
            return
        held = dict(self.held)
        for item_type in {**before, **base}:
            old, now = before.get(item_type, 0), base.get(item_type, 0)
            if now > old:
                new.item_types.append(item_type)
                new.weights.append(round((now - old) / self.token_bytes))
            elif now < old:
                for attribution in held.keys() & {item_type.exact, item_type.split, item_type.estimated}:
                    held[attribution] = held[attribution] * now // old
        self._keep(step, held)

    def _fit(self, step: Step, answer: list[Added], new: Arrivals | None, *, with_base: bool) -> None:
        """Takes in a prompt that shrank, or whose model counts tokens differently.

        The new items get their guessed sizes, and what was held is scaled to fill the rest. The base prompt keeps its
        size unless `with_base`.
        """
        fixed, loose = Held(), Held()
        for attribution, tokens in self.held.items():
            if tokens:
                (loose if with_base or attribution.label.kind != "base" else fixed)[attribution] = tokens
        if (room := step.context - sum(fixed.values())) < 0:
            fixed, loose, room = {}, fixed | loose, step.context
        added = list(map(Added, map(_estimated, new.item_types), new.weights)) if new else []
        if not (new and new.marks and items.REWIND in new.marks):
            added += answer
        sizes = [one.tokens for one in added]
        if sum(sizes) > room:
            sizes = divided(room, sizes)
            added = [Added(_less_sure(one.attribution), size) for one, size in zip(added, sizes, strict=True)]
        room -= sum(sizes)
        if loose:
            step.kept = room / sum(loose.values())
        else:
            added.append(Added(_UNEXPLAINED if new else UNATTRIBUTED, room))
        self._keep(step, fixed | _scaled(loose, room))
        self._add(step, added)

    def _keep(self, step: Step, held: Held) -> None:
        self.held, self.size, step.reset = held, sum(held.values()), dict(held)

    def _add(self, step: Step, added: list[Added]) -> None:
        held = self.held
        for one in added:
            held[one.attribution] = held.get(one.attribution, 0) + one.tokens
        step.added = added


def _shared_out(
    total: int, item_types: list[ItemType], weights: list[int], rest: Attribution = _UNEXPLAINED
) -> list[Added]:
    """Divides tokens among items by their guessed sizes. If there are far too many for them, `rest` gets the excess."""
    if not item_types or total > 2 * sum(weights) + _LEEWAY:
        return _by_weight(total, item_types, weights, rest)
    if len(item_types) == 1:
        return [Added(item_types[0].exact, total)]
    is_exact = item_types.count(item_types[0]) == len(item_types)
    tokens = divided(total, weights)
    return [
        Added(item_type.exact if is_exact else item_type.split, count)
        for item_type, count in zip(item_types, tokens, strict=True)
    ]


def _by_weight(total: int, item_types: list[ItemType], weights: list[int], rest: Attribution) -> list[Added]:
    """Gives each item its guessed size, as far as the tokens go, and `rest` whatever is left."""
    if len(item_types) == 1 and weights[0] <= total:
        return [Added(item_types[0].estimated, weights[0]), Added(rest, total - weights[0])]
    tokens = weights if sum(weights) <= total else divided(total, weights)
    added = [Added(item_type.estimated, count) for item_type, count in zip(item_types, tokens, strict=True)]
    return [*added, Added(rest, total - sum(tokens))]


@cache
def _less_sure(attribution: Attribution, accuracy: Accuracy = "estimated") -> Attribution:
    """The same attribution with a lower accuracy."""
    if attribution is UNATTRIBUTED or attribution.accuracy == "estimated":
        return attribution
    return attribution_of(*attribution.label, accuracy, attribution.offer)


def _scaled(held: Held, total: int) -> Held:
    """The context scaled to `total` tokens. A change of a tenth or more makes estimates of all its parts."""
    if not (change := abs(total - sum(held.values()))):
        return held
    accuracy: Accuracy = "split" if 10 * change < total else "estimated"
    scaled: Held = {}
    for attribution, tokens in zip(held, divided(total, list(held.values())), strict=True):
        now = _less_sure(attribution, accuracy)
        scaled[now] = scaled.get(now, 0) + tokens
    return scaled
