"""A second, naive model of a conversation and its prompt cache. It bills every request from scratch."""

from random import Random
from typing import NamedTuple

from tests.made_tasks import call

SUMMARY = 5_000
# Dollars per million tokens: uncached for five minutes and for an hour, cache read, and output.
LIST_PRICES = {
    "claude-opus-4-8": lambda prompt: (6.25, 10, 0.5, 25),
    "gpt-5.4": lambda prompt: (5, 5, 0.5, 22.5) if prompt > 272_000 else (2.5, 2.5, 0.25, 15),
}


class Turn(NamedTuple):
    pause: int  # minutes since the one before
    new: int  # tokens, with the answer before
    output: int


class Sent(NamedTuple):
    minute: int
    read: int
    uncached: int
    output: int


def turns(seed, count=120):
    chance = Random(seed)
    pauses = chance.choices([1, 4, 5, 6, 30, 60, 61, 200], [70, 5, 2, 4, 4, 2, 2, 2], k=count)
    first = Turn(0, chance.randint(12_000, 40_000), 300)
    return [first, *(Turn(pause, chance.randint(900, 9_000), chance.randint(50, 800)) for pause in pauses)]


def simulate(work, lifetime, cap=None, refill=0):
    """The requests that the work takes. A context is a list of blocks, and the cache holds the last one sent."""
    sent, context, cached, minute = [], [], [], 0

    def send(output):
        nonlocal cached
        shared = 0
        while shared < min(len(cached), len(context)) and cached[shared] == context[shared]:
            shared += 1
        sizes = [tokens for _, tokens in context]
        sent.append(Sent(minute, sum(sizes[:shared]), sum(sizes[shared:]), output))
        cached = list(context)

    for number, turn in enumerate(work):
        minute += turn.pause
        if turn.pause > lifetime:
            cached = []
        context.append((number, turn.new))
        if cap and sum(tokens for _, tokens in context) > cap:
            send(SUMMARY)
            context = [context[0], (f"summary {number}", refill)]
        send(turn.output)
    return sent


def bill(sent, model, lifetime, since=0):
    """The dollars of the requests from a minute on."""
    total = 0
    for request in sent:
        short, long, read, output = LIST_PRICES[model](request.read + request.uncached)
        uncached = long if lifetime == 60 else short
        total += (request.minute >= since) * (
            request.read * read + request.uncached * uncached + request.output * output
        )
    return total / 10**6


def as_calls(sent, model, lifetime, task="s", minutes_ago=10_000):
    """The requests as rows of the ledger."""
    calls = []
    for minute, read, uncached, output in sent:
        if model.startswith("claude"):
            name, counts = task, {"cache_write": uncached, "cache_write_1h": uncached * (lifetime == 60)}
        else:
            name, counts = f"codex:{task}", {"input": uncached}
        calls.append(call(name, minutes_ago - minute, model=model, cache_read=read, output=output, **counts))
    return calls
