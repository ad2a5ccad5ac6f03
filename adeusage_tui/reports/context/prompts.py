"""What each call's prompt was made of."""

from collections.abc import Iterable, Iterator

from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.steps import Held, Step


def contexts(steps: Iterable[Step]) -> Iterator[Held]:
    """The prompt of each of a thread's steps, from its first. The next step may change what was yielded."""
    held: Held = {}
    for step in steps:
        if step.reset is not None:
            held = dict(step.reset)
        prompt = {} if step.aside else held
        for one in step.added:
            prompt[one.share] = prompt.get(one.share, 0) + one.tokens
        yield prompt


def by_label(held: Held) -> dict[Label, int]:
    tokens: dict[Label, int] = {}
    for share, count in held.items():
        if count:
            tokens[share.label] = tokens.get(share.label, 0) + count
    return tokens


def prompts_of(steps: Iterable[Step]) -> list[dict[Label, int]]:
    """The tokens of each step's prompt by label. A call's step is at its `turn` less one."""
    return [by_label(held) for held in contexts(steps)]
