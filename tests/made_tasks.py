"""Made-up tasks and calls. At Claude Sonnet 4.6's list prices, a call's 1,000 output tokens cost 1.5 cents."""

from itertools import count

from adeusage_tui.core.rows import Call, Task

NOW = 1_797_249_600_000  # 2026-12-14 12:00 UTC
MINUTE = 60_000
DAY = 1440 * MINUTE
CENT = 10**9
MODEL = "claude-sonnet-4-6"

_keys = count(1)


def call(task, minutes_ago=60, **fields):
    fields = {"model": MODEL, "output": 1000, "folder": "/work/shop", **fields}
    return Call(key=next(_keys), at=NOW - round(minutes_ago * MINUTE), task=full_id(task), **fields)


def failure(task, minutes_ago=60, error="529 overloaded_error", **fields):
    return call(task, minutes_ago, output=0, calls=0, error=error, **fields)


def main_thread(name, **fields):
    return Task(full_id(name), session=name, **{"folder": "/work/shop", **fields})


def sub_agent(name, parent, **fields):
    return Task(full_id(name), session="s", agent=name, parent=full_id(parent), **{"folder": "/work/shop", **fields})


def full_id(name):
    return name if ":" in name else f"claude:{name}"
