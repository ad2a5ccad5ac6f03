"""What each call's prompt was made of."""

from collections.abc import Iterable, Iterator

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
