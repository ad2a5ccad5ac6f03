"""The savings page in a tmux pane, against an empty Textual app."""

import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import ADEUSAGE, Home, Row
from benchmarks.dashboard import EMPTY_APP, Agent
from benchmarks.terminal import tmux_pane

_FIGURES = r"Where the \S+ went(?s:.*)Sum +\$"
_FRAME = "empty app's first frame"


def savings_page(home: Home, runs: int) -> Iterator[Row]:
    """Soon after its launch, the dashboard walks the calls of the period that is open. Others wait for the key."""
    home.summary("today")
    times, agent = defaultdict(list), Agent(home, 300)
    with tmux_pane(home) as pane:
        for _ in range(runs):
            times["frame"].append(pane.start(*EMPTY_APP, until="first frame"))
            for period, keys in (("today", "++"), ("30d", "")):
                pane.start(ADEUSAGE, "--page", "usage", "--period", period, until="Total")
                pane.rest(4)
                for key in keys:
                    pane.tell("send-keys", key)
                    pane.rest(1)
                times[period].append(pane.press("4", _FIGURES))
            pane.rest(1)
            spent = pane.screen().partition("Where the ")[2].partition(" went")[0].replace("$", r"\$")
            for _ in range(3):  # one call may cost less than a cent
                agent.call()
            started = time.perf_counter()
            pane.wait_for(rf"Where the (?!{spent} )\$")
            times["live"].append(time.perf_counter() - started)
    frame = median(times["frame"])
    yield Row("Key to the savings of 30 days", median(times["30d"]), frame, _FRAME, 2)
    yield Row("The same, launched with another period", median(times["today"]), frame, _FRAME, 2)
    yield Row("Line appended to savings changed", median(times["live"]), frame, _FRAME, None)
