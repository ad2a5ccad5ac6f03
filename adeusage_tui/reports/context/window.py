"""Follows what a conversation's context holds, from one call to the next.

Two prompts in a row differ by the first call's output and what came between. So the counts give the exact size of the
new items together, and their bytes serve only to divide it.
"""

from functools import cache
from operator import attrgetter

from msgspec import Struct, field

from adeusage_tui.core import items
from adeusage_tui.reports.context.arrivals import Arrivals, Sort
from adeusage_tui.reports.context.labels import Accuracy, Share, share_of
from adeusage_tui.reports.context.steps import Added, Held, Step, divided

UNATTRIBUTED = share_of("unattributed", "", "exact")
_BASE = share_of("base", "", "estimated")
_UNEXPLAINED = share_of("other", "unexplained", "estimated")
_OUTPUT = share_of("output", "", "exact")
_THINKING = share_of("output", "thinking", "exact")
_SPLIT_OUTPUT = share_of("output", "", "split")
_SPLIT_THINKING = share_of("output", "thinking", "split")
_ANSWER = Sort(_OUTPUT, _SPLIT_OUTPUT, share_of("output", "", "estimated"), frame=0, is_base=False)
_estimated = attrgetter("estimated")
_RESENDING = 100  # tokens by which an answer may be shorter when it is sent again
_LEEWAY = 500  # tokens by which items may exceed twice their weights


class ContextWindow(Struct, gc=False):
    """A context after its latest call. Each of its three moves fills in a step's `added`, `reset` and `kept`."""

    held: Held = field(default_factory=dict)
    size: int = 0  # the sum of `held`
    output: int = 0  # of the latest call, and so not held yet
    reasoning: int = 0  # a part of that
    base_bytes: dict[Sort, int] | None = None
    token_bytes: float = 0.0

    def open(self, step: Step, new: Arrivals | None, token_bytes: float, *, is_start: bool) -> None:
        """The first call that is known. What its items leave is the base prompt, unless earlier calls are missing."""
        self.held, self.size, self.token_bytes = {}, 0, token_bytes
        step.reset, step.kept = {}, 0.0
        sorts, weights = (new.sorts, new.weights) if new else ([], [])
        self.base_bytes = base = (new and new.base) or None
        if base:
            sorts, weights = [*base, *sorts], [*(round(size / token_bytes) for size in base.values()), *weights]
        if is_start and any(sort.exact.label.name == "tools" for sort in base or ()):
            self._add(step, _shared_out(step.context, sorts, weights, _BASE))
        else:
            self._add(step, _by_weight(step.context, sorts, weights, _BASE if is_start else UNATTRIBUTED))

    def restart(self, step: Step, new: Arrivals | None, token_bytes: float) -> None:
        """The first call after a compaction, which keeps the base prompt alone."""
        base = {share: tokens for share, tokens in self.held.items() if share.label.kind == "base"}
        size = sum(base.values())
        is_the_same = new is None or (new.base in (None, self.base_bytes) and token_bytes == self.token_bytes)
        if new and not (is_the_same and 0 < size <= step.context):
            self.open(step, new, token_bytes, is_start=True)
            self._count_as_sent(step, size)
            return
        self.held, self.size = (base, size) if size <= step.context else (_scaled(base, step.context), step.context)
        step.reset, step.kept = dict(self.held), 0.0
        rest = step.context - self.size
        self._add(step, _shared_out(rest, new.sorts, new.weights) if new else [Added(UNATTRIBUTED, rest)])

    def grow(self, step: Step, new: Arrivals | None, token_bytes: float, *, may_drop_thinking: bool) -> None:
        """Any other call."""
        if new and new.base and new.base != self.base_bytes:
            self._change_base(step, new, new.base)
        answer = self._answer(new)
        rest = step.context - self.size - (self.output if answer else 0)
        expected = sum(new.weights) if new else 0
        if may_drop_thinking:
            thinking = sum(tokens for share, tokens in self.held.items() if share.label == _THINKING.label)
            thinking += answer[1].tokens if len(answer) > 1 else 0
            if abs(rest + thinking - expected) < abs(rest - expected):
                self._keep(step, {s: n for s, n in self.held.items() if s.label != _THINKING.label})
                answer, rest = answer[:1], rest + thinking
        if rest < 0 and answer and (missing := expected - rest) <= min(_RESENDING, answer[0].tokens):
            answer[0], rest = Added(_SPLIT_OUTPUT, answer[0].tokens - missing), expected
        if rest < 0 or (token_bytes != self.token_bytes and new):
            self._fit(step, answer, new, with_base=token_bytes != self.token_bytes)
        elif new:
            self._add(step, answer + _shared_out(rest, new.sorts, new.weights))
        else:
            self._add(step, [*answer, Added(UNATTRIBUTED, rest)])
        self.token_bytes = token_bytes

    def _count_as_sent(self, step: Step, old_base: int) -> None:
        """A base prompt that was measured anew is not new, as far as there was one before."""
        base = [one for one in step.added if one.share.label.kind == "base"]
        sizes = [one.tokens for one in base]
        self.size, step.reset = min(old_base, sum(sizes)), {}
        for one, sent in zip(base, divided(self.size, sizes), strict=True):
            step.reset[one.share], one.tokens = sent, one.tokens - sent

    def _answer(self, new: Arrivals | None) -> list[Added]:
        """The latest output, and then its thinking. One that was not counted becomes one more of the new items."""
        marks = new.marks if new and new.marks else {}
        if new and items.UNCOUNTED in marks and (guess := marks[items.UNCOUNTED] / self.token_bytes) > 2 * self.output:
            new.sorts.append(_ANSWER)
            new.weights.append(round(guess))
            return []
        if self.reasoning:
            return [Added(_OUTPUT, self.output - self.reasoning), Added(_THINKING, self.reasoning)]
        if items.THOUGHT in marks:
            visible = min(round(marks[items.THOUGHT] / self.token_bytes), self.output)
            return [Added(_SPLIT_OUTPUT, visible), Added(_SPLIT_THINKING, self.output - visible)]
        return [Added(_OUTPUT, self.output)]

    def _change_base(self, step: Step, new: Arrivals, base: dict[Sort, int]) -> None:
        """A part that grew is a new item, and one that shrank gives up tokens in proportion."""
        before, self.base_bytes = self.base_bytes, base
        if before is None:
            return
        held = dict(self.held)
        for sort in {**before, **base}:
            old, now = before.get(sort, 0), base.get(sort, 0)
            if now > old:
                new.sorts.append(sort)
                new.weights.append(round((now - old) / self.token_bytes))
            elif now < old:
                for share in held.keys() & {sort.exact, sort.split, sort.estimated}:
                    held[share] = held[share] * now // old
        self._keep(step, held)

    def _fit(self, step: Step, answer: list[Added], new: Arrivals | None, *, with_base: bool) -> None:
        """The prompt shrank, or is counted in other tokens. New items get their weights, and the rest is scaled."""
        fixed, loose = Held(), Held()
        for share, tokens in self.held.items():
            if tokens:
                (loose if with_base or share.label.kind != "base" else fixed)[share] = tokens
        if (room := step.context - sum(fixed.values())) < 0:
            fixed, loose, room = {}, fixed | loose, step.context
        added = list(map(Added, map(_estimated, new.sorts), new.weights)) if new else []
        if not (new and new.marks and items.REWIND in new.marks):
            added += answer
        sizes = [one.tokens for one in added]
        if sum(sizes) > room:
            sizes = divided(room, sizes)
            added = [Added(_less_sure(one.share), size) for one, size in zip(added, sizes, strict=True)]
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
            held[one.share] = held.get(one.share, 0) + one.tokens
        step.added = added


def _shared_out(total: int, sorts: list[Sort], weights: list[int], rest: Share = _UNEXPLAINED) -> list[Added]:
    """Divides tokens among items by weight, unless they are far more than those items can be."""
    if not sorts or total > 2 * sum(weights) + _LEEWAY:
        return _by_weight(total, sorts, weights, rest)
    if len(sorts) == 1:
        return [Added(sorts[0].exact, total)]
    is_exact = sorts.count(sorts[0]) == len(sorts)
    tokens = divided(total, weights)
    return [Added(sort.exact if is_exact else sort.split, count) for sort, count in zip(sorts, tokens, strict=True)]


def _by_weight(total: int, sorts: list[Sort], weights: list[int], rest: Share) -> list[Added]:
    """Gives each item its weight, as far as the tokens go."""
    if len(sorts) == 1 and weights[0] <= total:
        return [Added(sorts[0].estimated, weights[0]), Added(rest, total - weights[0])]
    tokens = weights if sum(weights) <= total else divided(total, weights)
    added = [Added(sort.estimated, count) for sort, count in zip(sorts, tokens, strict=True)]
    return [*added, Added(rest, total - sum(tokens))]


@cache
def _less_sure(share: Share, accuracy: Accuracy = "estimated") -> Share:
    if share is UNATTRIBUTED or share.accuracy == "estimated":
        return share
    return share_of(*share.label, accuracy, share.offer)


def _scaled(held: Held, total: int) -> Held:
    """Divides `total` as `held` is divided. A change of a tenth or more makes estimates of all of it."""
    if not (change := abs(total - sum(held.values()))):
        return held
    accuracy: Accuracy = "split" if 10 * change < total else "estimated"
    scaled: Held = {}
    for share, tokens in zip(held, divided(total, list(held.values())), strict=True):
        now = _less_sure(share, accuracy)
        scaled[now] = scaled.get(now, 0) + tokens
    return scaled
