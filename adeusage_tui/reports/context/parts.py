"""Where the money of some calls went. The parts add up to their cost exactly."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from adeusage_tui.core.shortfalls import OUTPUT_NOT_FINAL, REASONING_LEFT_OUT, UNRECORDED_CALL
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.labels import Accuracy, Attribution, Label, attribution_of
from adeusage_tui.reports.context.steps import Held, Step
from adeusage_tui.reports.context.threads import Selected

_GENERATION = attribution_of("generation", "", "exact")
_FEES = attribution_of("fees", "", "exact")
# After these shortfalls the prompts on record are whole.
_OF_OUTPUT = (OUTPUT_NOT_FINAL, REASONING_LEFT_OUT, UNRECORDED_CALL)
_MOSTLY_KNOWN = 10  # a part is called estimated from one token in this many


class Part(NamedTuple):
    label: Label
    tokens: int  # counted in each call that sent them. Those of a rebuild are also in their own labels.
    cost: int
    accuracy: Accuracy
    exact_tokens: int
    is_short: bool = False  # a call that bears on it has no price, or too few of its tokens on record


class Parts(NamedTuple):
    cost: int  # of the priced calls
    unpriced: int  # calls
    parts: list[Part]  # most expensive first
    lower_bound: int = 0  # calls of which the files are known to hold too little


class Sums:
    """Tokens and cost by attribution."""

    def __init__(self) -> None:
        self.tokens: dict[Attribution, int] = defaultdict(int)
        self.cost: dict[Attribution, int] = defaultdict(int)
        self.unpriced = self.lower_bound = 0
        self.short: set[Attribution] = set()


def parts_of(view: LedgerView, selected: Sequence[Selected]) -> Parts:
    by_thread = view.memo.for_each("context sums", selected, sums_by_bucket)
    return parts_in(sums for buckets in by_thread.values() for sums in buckets.values())


def parts_by_call(steps: Iterable[Step]) -> Iterator[Parts]:
    """The parts of each of a thread's calls, from its first."""
    held = Held()
    for step in steps:
        held, sums = held if step.reset is None else dict(step.reset), Sums()
        _settle(sums, held, [step])
        yield parts_in([sums])


def sums_by_bucket(selected: Selected, edges: Sequence[int] = ()) -> dict[int, Sums]:
    """The selected calls' sums by bucket: bucket 0 is before the first of `edges`, and each edge begins another.

    Every call pays to read all that its context holds. To spare a pass over every label for every call, that is added
    up once for each run of consecutive calls.
    """
    buckets: dict[int, Sums] = defaultdict(Sums)
    chosen, held = iter(selected.steps), Held()
    wanted, bucket = next(chosen, None), 0
    run: list[Step] = []
    for step in selected.thread.steps:
        if wanted is None:
            break
        index = bisect_right(edges, step.answered_at) if edges else 0
        if run and (step is not wanted or index != bucket or step.reset is not None):
            _settle(buckets[bucket], held, run)
            run = []
        if step.reset is not None:
            held = dict(step.reset)
        if step is wanted:
            run.append(step)
            wanted, bucket = next(chosen, None), index
        elif not step.aside:
            for one in step.added:
                held[one.attribution] = held.get(one.attribution, 0) + one.tokens
    if run:
        _settle(buckets[bucket], held, run)
    return buckets


def _settle(sums: Sums, held: Held, run: list[Step]) -> None:
    """Adds a run of consecutive calls to `sums`. `held` is the context before the run, and is updated to its end."""
    tokens, cost, before = sums.tokens, sums.cost, list(held.items())
    calls = read = output = generation = 0  # each is summed from the current step to the run's end
    is_sent_short = False  # whether one of those calls sent the context at a cost that is not all known
    for step in reversed(run):
        if step.unpriced or step.lower_bound:
            sums.short.add(_GENERATION)
        is_short = bool(step.unpriced or (step.lower_bound and step.call_type.shortfall not in _OF_OUTPUT))
        is_sent_short = is_sent_short or (is_short and not step.aside)
        if is_short or (is_sent_short and not step.aside):
            sums.short.update(one.attribution for one in step.added)
        if step.aside:
            for one in step.added:
                tokens[one.attribution] += one.tokens
                cost[one.attribution] += one.premium
        else:
            calls += 1
            read += step.read
            for one in step.added:
                attribution, count = one.attribution, one.tokens
                tokens[attribution] += count * calls
                cost[attribution] += count * read + one.premium
                held[attribution] = held.get(attribution, 0) + count
        if step.rebuilt:
            attribution = attribution_of("rebuild", step.cause, "exact" if step.kept in (0, 1) else "split")
            tokens[attribution] += step.rebuilt
            cost[attribution] += step.rebuild_cost
            if is_short:
                sums.short.add(attribution)
        if step.fees:
            cost[_FEES] += step.fees
        output += step.output
        generation += step.generation
        sums.unpriced += step.unpriced
        sums.lower_bound += step.lower_bound
    for attribution, count in before:
        tokens[attribution] += count * calls
        cost[attribution] += count * read
    if is_sent_short:
        sums.short.update(attribution for attribution, _ in before)
    tokens[_GENERATION] += output
    cost[_GENERATION] += generation


def parts_in(all_sums: Iterable[Sums]) -> Parts:
    """Adds sums up into one part for each label."""
    total = Sums()
    for sums in all_sums:
        total.unpriced += sums.unpriced
        total.lower_bound += sums.lower_bound
        total.short |= sums.short
        for attribution, cost in sums.cost.items():
            total.cost[attribution] += cost
            total.tokens[attribution] += sums.tokens[attribution]
    attributions = defaultdict(list)
    for attribution, cost in total.cost.items():
        if cost or total.tokens[attribution]:
            attributions[attribution.label].append(attribution)
    parts = sorted((_part(label, own, total) for label, own in attributions.items()), key=_order)
    return Parts(sum(part.cost for part in parts), total.unpriced, parts, total.lower_bound)


def _part(label: Label, attributions: list[Attribution], sums: Sums) -> Part:
    tokens = sum(sums.tokens[attribution] for attribution in attributions)
    exact, estimated = (
        sum(sums.tokens[s] for s in attributions if s.accuracy == how) for how in ("exact", "estimated")
    )
    accuracy: Accuracy = "exact" if exact == tokens else "estimated" if _MOSTLY_KNOWN * estimated >= tokens else "split"
    cost = sum(sums.cost[attribution] for attribution in attributions)
    return Part(label, tokens, cost, accuracy, exact, not sums.short.isdisjoint(attributions))


def _order(part: Part) -> tuple[object, ...]:
    return -part.cost, -part.tokens, part.label
